"""A block model of rock types."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.arrays import XYZ, Floats, Indices
from gossan.errors import InputError, SettingsError
from gossan.models.rocks.applying import ClassifiedHoles, unassayed_ground
from gossan.progress import track
from gossan.registry.bundle import Bundle
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.layout import Spacing
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.views.rocks.sections import blocks_section
from gossan.workflows.grades.block_grid import lay_blocks, write_block_files
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.settings import PredictSettings

BLOCKS_AT_ONCE = 100_000
MOST_PROBABILITIES = 200_000_000
MOST_AT_ODDS = 0.35


def block_model(
    classified: ClassifiedHoles,
    bundle: Bundle,
    settings: PredictSettings,
    folder: Path,
    outcome: Outcome,
) -> Blocks:
    """Writes the blocks, and returns them with the columns to show."""
    model, classes = classified.model, classified.model.classes_
    chances_at, samples = (
        model.between_holes(classified.samples),
        classified.samples[classified.near],
    )
    bare = model.logged_[model.logged_logs_.isna().all(axis=1)]
    bare = bare[bare["hole"].isin(classified.holes.ends.index)]
    known = pd.concat([samples[[*INTERVAL, *XYZ]], bare[[*INTERVAL, *XYZ]]])
    spacing = Spacing.of(samples[XYZ].to_numpy(), samples["hole"])
    spacing = replace(spacing, wide=min(spacing.wide, model.spacing_))
    size = list(settings.block or ())
    grid, numbers, reach, _ = lay_blocks(
        classified.holes,
        classified.holes.in_coordinate_unit(known),
        spacing,
        size,
        settings,
        outcome,
    )
    unseen = _beside_unseen(classified.holes, known, grid.centres(numbers), size[2])
    if unseen.all():
        raise InputError("Every block lies beside core that was neither assayed nor logged.")
    if unseen.any():
        numbers = numbers[~unseen]
        outcome.notes.append(
            f"{unseen.sum():,} blocks beside core that was neither assayed nor logged are left out."
        )
    if len(numbers) * len(classes) > MOST_PROBABILITIES:
        raise SettingsError(
            f"{len(numbers):,} blocks times {len(classes)} rocks is over {MOST_PROBABILITIES:,}. "
            "Use a greater --block, or an --extent."
        )
    probabilities = np.empty((len(numbers), len(classes)), np.float32)
    for rows in track("Classifying blocks", parallel.slices(len(numbers), BLOCKS_AT_ONCE)):
        probabilities[rows] = chances_at(grid.centres(numbers[rows]))
    _honour_holes(classified, grid, numbers, probabilities, outcome)
    summary = {
        "rock": pd.Categorical.from_codes(probabilities.argmax(axis=1), classes),
        "confidence": probabilities.max(axis=1).round(4),
        "entropy": (
            scipy.special.entr(probabilities).sum(axis=1) / np.float32(np.log(len(classes)))
        ).round(4),
    }
    values = pd.DataFrame(summary).join(
        pd.DataFrame(probabilities.round(5), columns=classes).add_prefix("p_")
    )
    blocks = Blocks(grid, numbers, values)
    write_block_files(blocks, list(values), reach, folder, outcome)
    outcome.notes.append(
        "Blocks have no assays of their own. On holes whose assays were hidden too, their "
        f"classifier scored a weighted F1 of {bundle.record.metrics['blocks_weighted_f1']:.2f}."
    )
    outcome.sections.append(blocks_section(blocks, classified.holes.length_unit))
    return replace(blocks, values=values[list(summary)])


def _beside_unseen(holes: Holes, known: pd.DataFrame, centres: Floats, height: float) -> np.ndarray:
    """Whether the nearest core is of a kind that the model knows nothing of.

    Core that nobody assayed or logged is seldom the rock that they did. Short gaps do not count.
    """
    gaps = unassayed_ground(holes, known.sort_values(["hole", "from"]))
    nearest = NearestNeighbour().fit(known[XYZ], np.zeros(len(known)))
    gaps = gaps[(nearest.predict(gaps[XYZ])["mean_distance"] > height).to_numpy()]
    places = pd.concat([known[XYZ].assign(unseen=0), gaps[XYZ].assign(unseen=1)])
    return np.asarray(
        NearestNeighbour().fit(places[XYZ], places["unseen"]).predict(centres)["estimate"] > 0.5
    )


def _honour_holes(
    classified: ClassifiedHoles,
    grid: Grid,
    numbers: Indices,
    probabilities: np.ndarray,
    outcome: Outcome,
) -> None:
    """A block that a hole passes through takes that hole's rock: as logged in training, or else as
    predicted from its assays."""
    model, near = classified.model, classified.near
    samples = classified.samples[near]
    trained = samples["hole"].isin(set(model.logged_["hole"]) - set(model.namesakes(samples)))
    logged = np.eye(len(model.classes_))[
        pd.Index(model.classes_).get_indexer(model.logged_["rock"])
    ]
    shares = np.vstack([logged, classified.probabilities[near][~trained]])
    points = np.vstack([model.logged_[XYZ], samples.loc[~trained, XYZ]])
    block = pd.Index(numbers).get_indexer(grid.containing(points))
    drilled = pd.DataFrame(shares[block >= 0]).groupby(block[block >= 0]).mean()
    differs = pd.Series(
        probabilities[drilled.index].argmax(axis=1) != drilled.to_numpy().argmax(axis=1),
        drilled.index,
    )
    probabilities[drilled.index] = drilled
    new = np.unique(block[len(logged) :])
    if (share := differs.reindex(new[new >= 0]).mean()) > MOST_AT_ODDS:
        reason = (
            f"In {share:.0%} of the blocks that new holes pass through, their assays point to "
            "another rock than the logged holes around them do. Only those blocks follow them. "
            "Log the new holes, and train again."
        )
        outcome.warn("blocks", reason)
