"""Reading and checking an assay table of 50 columns, beside pandas' plain read_csv."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import gossan
from benchmarks.measuring import best_time, with_peak_memory
from gossan.columns.chemistry import ELEMENTS
from gossan.io.results.csv_file import write_csv


def assays(rows, censored):
    rng, number = np.random.default_rng(0), np.arange(rows)
    table = pd.DataFrame({"hole": "DH" + pd.Series(number // 250).astype("str")})
    table["from"], table["to"] = number % 250 * 1.5, number % 250 * 1.5 + 1.5
    table["sample"] = "S" + pd.Series(number).astype("str")
    table["lithology"] = rng.choice(["Granite", "Skarn", "Marble"], rows)
    for element in list(ELEMENTS)[:45]:
        grades = pd.Series(rng.lognormal(2, 1.5, rows).round(2) + 0.25)
        table[f"{element}_ppm"] = (
            grades.astype("str").mask(grades < 1, "<1") if censored else grades
        )
    return table


def timed(reader, file):
    read = gossan.read_holes if reader == "gossan" else pd.read_csv
    return best_time(lambda: len(repr(read(file))), 2)[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rows, censored in ((100_000, False), (1_000_000, False), (1_000_000, True)):
            write_csv(assays(rows, censored), file := Path(folder, "assay.csv"))
            (ours, memory), (theirs, _) = (
                with_peak_memory(timed, reader, file) for reader in ("gossan", "pandas")
            )
            print(
                f"{rows:,} rows{', some below detection' * censored}: {ours:.2f} s and "
                f"{memory:.2f} GB; pandas {theirs:.2f} s; {ours / theirs:.2f} times as long"
            )


if __name__ == "__main__":
    main()
