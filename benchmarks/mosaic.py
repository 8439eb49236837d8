"""The whole Data Mosaic fit, beside the paper's boundary step written literally."""

import numpy as np
import pandas as pd

import gossan
from benchmarks import literal
from benchmarks.measuring import best_time, with_peak_memory

ELEMENTS = ["Al", "Ca", "Cr", "Fe", "K", "Mg", "Na"]
HOLES, SAMPLES = 259, 50_000


def layered_samples(holes, samples, seed=0):
    """Metre samples of twelve noisy rocks, in beds and holes of random length."""
    rng = np.random.default_rng(seed)
    lengths = rng.multinomial(samples, rng.dirichlet(np.full(holes, 6.0)))
    top = np.concatenate([np.arange(length, dtype=float) for length in lengths])
    bed = np.cumsum(rng.random(samples) < 0.06)
    logs = rng.normal(7, 0.8, (12, 8))[rng.integers(12, size=bed[-1] + 1)][bed]
    logs += rng.normal(0, 0.15, (bed[-1] + 1, 8))[bed] + rng.normal(0, 0.25, logs.shape)
    names = np.repeat([f"H{number}" for number in range(holes)], lengths)
    intervals = pd.DataFrame({"hole": names, "from": top, "to": top + 1})
    return intervals.join(pd.DataFrame(np.exp(logs), columns=[*ELEMENTS, "Ti"]))


def fit_time(holes, samples, method, repeats=5):
    table = layered_samples(holes, samples)
    model = gossan.DataMosaic(ELEMENTS, alr="Ti", classes=20, method=method)
    return best_time(lambda: model.fit(table), repeats)[0]


def main():
    table = layered_samples(HOLES, SAMPLES)
    ratios = np.log(table[ELEMENTS].div(table["Ti"], axis=0))
    signals = [signal for _, hole in ratios.groupby(table["hole"]) for signal in hole.to_numpy().T]
    slow = best_time(lambda: [literal.boundaries(signal) for signal in signals], 2)[0]
    print(f"Literal boundary step, {HOLES} holes, {SAMPLES:,} samples, 7 variables: {slow:.2f} s")
    for method in ("refined", "paper"):
        usual = fit_time(HOLES, SAMPLES, method)
        print(f"{method}: {usual:.3f} s, {slow / usual:.0f} times faster")
        for name, holes in (("ten times the holes", 10 * HOLES), ("one log as long", 1)):
            seconds, memory = with_peak_memory(fit_time, holes, 10 * SAMPLES, method, 2)
            print(
                f"  {name}: {seconds:.2f} s, {seconds / usual:.1f} times as long, {memory:.2f} GB"
            )


if __name__ == "__main__":
    main()
