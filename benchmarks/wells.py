"""The log classifiers: against the papers' recipes, on FORCE 2020, and on a million rows."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import gossan
from benchmarks.measuring import REAL_DATA, with_peak_memory
from gossan import parallel
from gossan.models.wells.cross_validation import Trial
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.method import ENSEMBLE, LogMethod
from gossan.synthetic.boreholes import SANDS_AND_CLAYS, tapered

FORCE = REAL_DATA / "logs" / "force"
FORCE_TARGET = "FORCE_2020_LITHOFACIES_LITHOLOGY"
FORCE_CLASSES = "30000,65030,65000,80000,74000,70000,70032,88000,86000,99000,90000,93000"

ROZ_RECIPE = LogMethod("lightgbm", (5, 150), thinnest=1)


def varied(spread=1.0, thickness=1.0, probe=None):
    recipe = SANDS_AND_CLAYS.model_dump()
    for rock in recipe["rocks"].values():
        rock["thickness"] = [thickness * one for one in rock["thickness"]]
        rock["properties"] = {
            n: (mean, spread * sd) for n, (mean, sd) in rock["properties"].items()
        }
    for name in ("AR", "SP") if probe else ():
        recipe["probes"][name]["weights"] = tapered(probe, recipe["step"])
    return gossan.Recipe(**recipe)


def error_rate(study, method, folds):
    done = parallel.map_threads("", Trial(study, method).on_fold, folds)
    return 1 - log_scores(study.interpretation(done).held_out(), None)["accuracy"]


def against_the_paper(title, table, target, classifier, recipe):
    """Both on the same folds and columns. The recipe's time is for its folds and its final fit."""
    wells, began = gossan.read_wells(table, target=target), time.perf_counter()
    model = classifier().fit(wells, target)
    ours, study = time.perf_counter() - began, model.study_
    began = time.perf_counter()
    plain = error_rate(study, recipe, [0, *study.folds])
    theirs = time.perf_counter() - began
    errors = 1 - model.metrics_["accuracy"]
    print(
        f"{title}: errors {errors:.4f} against {plain:.4f} ({1 - errors / plain:.1%} fewer); "
        f"{ours:.0f} s against {theirs:.0f} s",
        flush=True,
    )


def synthetic():
    recipe = LogMethod("xgboost", (5, 5), neighbours=False, thinnest=1)
    for title, made in {
        "Wells, as they come": {"seed": 1},
        "Wells, 1.5 times the spread": {"recipe": varied(spread=1.5), "seed": 2},
        "Wells, beds twice as thick": {"recipe": varied(thickness=2), "seed": 3},
        "Wells, a 2 m probe": {"recipe": varied(probe=2), "seed": 4},
    }.items():
        table = gossan.synthetic_wells(**made)
        against_the_paper(title, table, "lithology", gossan.LogClassifier, recipe)


def few_wells():
    """Twenty wells are learnt from, and twenty among them are predicted, in each of some fields."""
    ratios = []
    for seed in range(11, 15):
        wells = gossan.read_wells(gossan.roll_front(40, 50, seed=seed).logs, target="roz")
        # A quick learner deals the folds, and settles the rest of the method.
        quick = gossan.RozClassifier(learner="bayes", folds=2).fit(wells, "roz")
        default = replace(quick.interpreter_.feature_builder.method, learner=ENSEMBLE)
        ours, theirs = (error_rate(quick.study_, method, [1]) for method in (default, ROZ_RECIPE))
        ratios.append(ours / theirs)
        print(f"20 wells of field {seed}: errors {ours:.4f} against {theirs:.4f}", flush=True)
    print(f"20 wells: {np.mean(ratios):.2f} of the recipe's errors")


def roll_fronts():
    for title, made in {
        "Roll front, as it comes": {"seed": 1},
        "60 wells, twice the contrast": {"wells": 60, "contrast": 2, "seed": 2},
        "60 wells, 20% core loss": {"wells": 60, "core_loss": 0.2, "seed": 3},
        "60 wells, 0.5 m tie errors": {"wells": 60, "tie_error": 0.5, "seed": 4},
    }.items():
        table = gossan.roll_front(**made).logs
        against_the_paper(title, table, "roz", gossan.RozClassifier, ROZ_RECIPE)


def whole_job(mirrored):
    """With `mirrored`, each well is there again upside down and further east: 1.2 million rows."""
    with tempfile.TemporaryDirectory() as work:
        wells = FORCE / "wells"
        if mirrored:
            real = pd.concat(map(pd.read_parquet, sorted(wells.glob("*.parquet"))))
            other = real[::-1].assign(WELL=real["WELL"].to_numpy()[::-1] + " b")
            for name in ("DEPTH_MD", "Z_LOC"):
                other[name] = other.groupby("WELL")[name].transform(lambda one: np.flip(one.values))
            wells = Path(work, "wells.parquet")
            pd.concat([real, other.assign(X_LOC=other["X_LOC"] + 2e5)]).to_parquet(wells)
            del real, other
        began = time.perf_counter()
        scores = gossan.train_lithology(
            wells,
            target=FORCE_TARGET,
            costs=FORCE / "penalty_matrix.npy",
            cost_classes=FORCE_CLASSES,
            store=Path(work, "store"),
            out=Path(work, "out"),
        ).summary["metrics"]
    return scores | {"seconds": time.perf_counter() - began}


def force(mirrored=False):
    if FORCE.exists():
        scores, memory = with_peak_memory(whole_job, mirrored)
        print(f"FORCE, {scores['rows']:,} rows: {scores['seconds']:.0f} s, {memory:.1f} GB")
        if not mirrored:
            print({name: round(value, 4) for name, value in scores.items()}, flush=True)


def million():
    force(mirrored=True)


def main(parts=("synthetic", "few_wells", "roll_fronts", "force", "million")):
    for part in parts:
        globals()[part]()


if __name__ == "__main__":
    main(*[sys.argv[1:]] * bool(sys.argv[1:]))
