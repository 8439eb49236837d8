"""What results above a laboratory's range are likely to have been."""

import numpy as np

from gossan.arrays import Floats
from gossan.errors import InputError

FEWEST_MEASURED = 30


def expected_above(measured: Floats, limits: Floats) -> Floats:
    """The mean grade beyond each of `limits`, under a lognormal fitted to the upper tail.

    The fit uses the values of the highest `measured` grades. The lower ones are treated as
    censored, like the results above range: only their number counts.
    """
    from scipy.optimize import minimize
    from scipy.stats import norm

    positive = np.sort(measured[measured > 0])
    log_highest = np.log(positive[-max(FEWEST_MEASURED, len(limits)) :])
    if len(log_highest) < FEWEST_MEASURED or len(np.unique(log_highest)) < 5:
        raise InputError(f"fewer than {FEWEST_MEASURED} varied results lie within range")
    # Far down, the grades are more likely to be waste than this population.
    lower_count = min(len(measured) - len(log_highest), 2 * (len(log_highest) + len(limits)))
    log_limits = np.log(limits)

    def negative_log_likelihood(parameters: Floats) -> float:
        log_mean, log_deviation = parameters[0], np.exp(parameters[1])
        log_likelihood = norm.logpdf(log_highest, log_mean, log_deviation).sum()
        log_likelihood += norm.logsf(log_limits, log_mean, log_deviation).sum()
        return -float(
            log_likelihood + lower_count * norm.logcdf(log_highest[0], log_mean, log_deviation)
        )

    fitted = minimize(negative_log_likelihood, [log_highest[0], 0.0], method="Nelder-Mead").x
    log_mean, log_deviation = fitted[0], np.exp(fitted[1])
    score = (log_limits - log_mean) / log_deviation
    log_of_mean = log_mean + log_deviation**2 / 2
    return np.asarray(np.exp(log_of_mean + norm.logsf(score - log_deviation) - norm.logsf(score)))
