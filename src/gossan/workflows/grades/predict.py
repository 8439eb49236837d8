"""gossan predict, with a block model: its grades along new or planned holes, or at bare points."""

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.grades.confidence_classes import BEYOND_RANGE
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import Holes
from gossan.workflows.outcome import Outcome, joined, note, warning
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.predictors import Predictor
from gossan.workflows.versions.settings import PredictSettings


def run(
    bundle: Bundle, holes: Holes, settings: PredictSettings, destination: Destination
) -> Outcome:
    predictions, doubts = predict_rows(bundle, holes)
    write_csv(predictions, destination.folder / "predictions.csv")
    predicted = int(predictions[bundle.model.variables_].notna().any(axis=1).sum())
    layer = destination.layer(
        "Modelled grades", "intervals" if "hole" in predictions else "points", ["predictions.csv"]
    )
    counted = Outcome(
        notes=[
            f"{predicted:,} of {len(predictions):,} rows have the grades of the block that they "
            "lie in; see predictions.csv."
        ],
        metrics={"rows": len(predictions), "predicted": predicted},
        layers=[layer],
    )
    return counted + doubts


def predict_rows(bundle: Bundle, holes: Holes) -> tuple[pd.DataFrame, Outcome]:
    predictions = bundle.kind.predict(bundle.model, holes)
    doubts = []
    if outside := int((~predictions["within_model"] & predictions["x"].notna()).sum()):
        doubts.append(warning("position", f"{outside:,} row(s) lie in no block, and are blank."))
    if beyond := int(predictions.filter(["confidence"]).eq(BEYOND_RANGE).sum(axis=None)):
        reason = f"{beyond:,} row(s) lie in blocks that are {BEYOND_RANGE} of the drilling."
        doubts.append(warning("position", reason))
    if bundle.model.lower_bounds_:
        doubts.append(note(f"Grades of {', '.join(bundle.model.lower_bounds_)} are lower bounds."))
    return predictions, joined(doubts)


BLOCKS = Predictor("a block model, from `krige`", (), run, predict_rows)
