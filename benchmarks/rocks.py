"""Rock types on unseen holes, beside a plain forest on the same folds (development data)."""

import time

import pandas as pd

import gossan
from benchmarks.measuring import REAL_DATA
from gossan.models.rocks.applying import with_unassayed
from gossan.workflows.versions.headline import describe_commonest_and_missed

TARGETS = {
    "copper_creek": "rock class",
    "phosphate": "LITO",
    "iron_skarn": "Litologia",
    "laterite": "Lithology",
}


def scores(path, target):
    holes, began = gossan.read_holes(path), time.perf_counter()
    model = gossan.RockClassifier().fit(with_unassayed(holes, holes.desurvey(), target), target)
    seconds, headline = time.perf_counter() - began, describe_commonest_and_missed(model.held_out_)
    counts = {"classes": len(model.classes_), "never_found": len(headline.summary["never_found"])}
    return model.metrics_ | headline.metrics | counts | {"seconds": seconds}


def main():
    paths = {name: REAL_DATA / "holes" / name for name in TARGETS}
    found = {name: scores(path, TARGETS[name]) for name, path in paths.items() if path.exists()}
    print(pd.DataFrame(found).round(3).to_string())


if __name__ == "__main__":
    main()
