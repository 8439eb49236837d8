"""What results above a laboratory's range are likely to have been."""

import numpy as np

from gossan.arrays import Floats
from gossan.errors import InputError

FEWEST_MEASURED = 30


def expected_above(measured: Floats, limits: Floats) -> Floats:
    """The mean grade beyond each of `limits`, under a lognormal fitted to the upper tail.

    The highest `measured` grades enter by value. The rest enter only by their number, as the
    results above range do.
    """
    from scipy.optimize import minimize
    from scipy.stats import norm

    positive = np.sort(measured[measured > 0])
    used = np.log(positive[-max(FEWEST_MEASURED, len(limits)) :])
    if len(used) < FEWEST_MEASURED or len(np.unique(used)) < 5:
        raise InputError(f"fewer than {FEWEST_MEASURED} varied results lie within range")
    # Far down, the grades are more likely to be waste than this population.
    lower_count = min(len(measured) - len(used), 2 * (len(used) + len(limits)))
    log_limits = np.log(limits)

    def misfit(parameters: Floats) -> float:
        mean, spread = parameters[0], np.exp(parameters[1])
        likelihood = norm.logpdf(used, mean, spread).sum()
        likelihood += norm.logsf(log_limits, mean, spread).sum()
        return -float(likelihood + lower_count * norm.logcdf(used[0], mean, spread))

    fitted = minimize(misfit, [used[0], 0.0], method="Nelder-Mead").x
    mean, spread = fitted[0], np.exp(fitted[1])
    score = (log_limits - mean) / spread
    return np.asarray(np.exp(mean + spread**2 / 2 + norm.logsf(score - spread) - norm.logsf(score)))
