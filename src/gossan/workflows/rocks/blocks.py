"""A block model of rock types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy

from gossan import parallel
from gossan.arrays import XYZ, Floats, Indices
from gossan.errors import InputError, SettingsError
from gossan.models.rocks.applying import ClassifiedHoles, unassayed_ground
from gossan.progress import track
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.views.palette import class_colours
from gossan.views.rocks.sections import blocks_section
from gossan.workflows.grades.block_data_files import write_block_model
from gossan.workflows.grades.block_grid import BlockLayout, describe_layout, lay_out_blocks
from gossan.workflows.grades.block_settings import GridSettings
from gossan.workflows.outcome import Outcome, joined, note, warning
from gossan.workflows.versions.destination import Destination

BLOCKS_AT_ONCE = 100_000
MAX_PROBABILITIES = 200_000_000

MAX_CONFLICT_SHARE = 0.35
"""Above this share of drilled blocks, new holes that contradict the model get a warning."""


@dataclass(frozen=True)
class RockBlocks:
    """Classified blocks.

    Attributes
    ----------
    blocks
        With rock, confidence, entropy, and the probability of each of `classes`.
    left_out
        How many of the layout's blocks lie beside core that was neither assayed nor logged.
    conflict_share
        Of the blocks that new holes pass through, the share where their assays point to another
        rock than the training holes do. NaN with no new holes.
    """

    blocks: Blocks
    classes: Sequence[str]
    layout: BlockLayout
    left_out: int
    conflict_share: float

    def without_probabilities(self) -> Blocks:
        return replace(self.blocks, values=self.blocks.values[["rock", "confidence", "entropy"]])


def classify_blocks(
    classified: ClassifiedHoles, size: list[float], settings: GridSettings
) -> RockBlocks:
    """The rock of blocks around the holes. `size` is in the unit of the coordinates."""
    model, holes, classes = classified.model, classified.holes, classified.model.class_names_
    probabilities_at = model.between_holes(classified.samples)
    known = _known_core(classified)
    layout = lay_out_blocks(
        holes, holes.in_coordinate_unit(known), _spacing(classified), size, settings
    )

    grid = layout.grid
    unknown = _beside_unknown_core(holes, known, grid.centres(layout.numbers), size[2])
    if unknown.all():
        raise InputError("Every block lies beside core that was neither assayed nor logged.")
    numbers = layout.numbers[~unknown]
    if len(numbers) * len(classes) > MAX_PROBABILITIES:
        raise SettingsError(
            f"{len(numbers):,} blocks times {len(classes)} rocks is over {MAX_PROBABILITIES:,}. "
            "Use a greater --block, or an --extent."
        )

    probabilities = np.empty((len(numbers), len(classes)), np.float32)
    for rows in track("Classifying blocks", parallel.slices(len(numbers), BLOCKS_AT_ONCE)):
        probabilities[rows] = probabilities_at(grid.centres(numbers[rows]))

    # A block that a hole passes through takes that hole's rock.
    drilled, in_new_holes = _drilled_blocks(classified, grid, numbers)
    conflicts = probabilities[drilled.index].argmax(axis=1) != drilled.to_numpy().argmax(axis=1)
    conflict_share = pd.Series(conflicts, drilled.index).reindex(in_new_holes).mean()
    probabilities[drilled.index] = drilled

    blocks = Blocks(grid, numbers, _block_values(probabilities, classes))
    return RockBlocks(blocks, classes, layout, int(unknown.sum()), conflict_share)


def _known_core(classified: ClassifiedHoles) -> pd.DataFrame:
    """The samples near the training holes, and the core that was logged there but not assayed."""
    model, columns = classified.model, [*INTERVAL, *XYZ]
    unassayed = model.logged_[model.logged_logs_.isna().all(axis=1)]
    unassayed = unassayed[unassayed["hole"].isin(classified.holes.ends.index)]
    return pd.concat([classified.samples[classified.near][columns], unassayed[columns]])


def _spacing(classified: ClassifiedHoles) -> Spacing:
    """That of these holes, but no wider than that of the training holes."""
    samples = classified.samples[classified.near]
    spacing = Spacing.of(samples[XYZ].to_numpy(), samples["hole"])
    return replace(spacing, wide=min(spacing.wide, classified.model.spacing_))


def _beside_unknown_core(
    holes: Holes, known: pd.DataFrame, centres: Floats, block_height: float
) -> np.ndarray:
    """For each block, whether the nearest core was neither assayed nor logged.

    Such core is seldom the same rock as the core that was. Short gaps do not count.
    """
    gaps = unassayed_ground(holes, known.sort_values(["hole", "from"]))
    nearest_known = NearestNeighbour().fit(known[XYZ], np.zeros(len(known)))
    gaps = gaps[(nearest_known.predict(gaps[XYZ])["mean_distance"] > block_height).to_numpy()]
    core = pd.concat([known[XYZ].assign(unknown=0), gaps[XYZ].assign(unknown=1)])
    nearest_core = NearestNeighbour().fit(core[XYZ], core["unknown"])
    return np.asarray(nearest_core.predict(centres)["estimate"] > 0.5)


def _drilled_blocks(
    classified: ClassifiedHoles, grid: Grid, numbers: Indices
) -> tuple[pd.DataFrame, Indices]:
    """The share of each rock in the blocks that holes pass through, and which have new holes.

    Blocks are given by their place in `numbers`. Training holes count as they were logged, and new
    holes as predicted from their assays.
    """
    model, logged = classified.model, classified.model.logged_
    samples = classified.samples[classified.near]
    is_new = ~samples["hole"].isin(set(logged["hole"]) - set(model.namesakes(samples)))
    logged_class = pd.Index(model.class_names_).get_indexer(logged["rock"])
    logged_shares = np.eye(len(model.class_names_))[logged_class]
    shares = np.vstack([logged_shares, classified.probabilities[classified.near][is_new]])
    points = np.vstack([logged[XYZ], samples.loc[is_new, XYZ]])

    block = pd.Index(numbers).get_indexer(grid.containing(points))
    in_a_block = block >= 0
    drilled = pd.DataFrame(shares[in_a_block]).groupby(block[in_a_block]).mean()
    in_new_holes = np.unique(block[len(logged) :])
    return drilled, in_new_holes[in_new_holes >= 0]


def _block_values(probabilities: np.ndarray, classes: Sequence[str]) -> pd.DataFrame:
    """Entropy runs from 0, for one certain rock, to 1, where all are equally likely."""
    entropy = scipy.special.entr(probabilities).sum(axis=1) / np.float32(np.log(len(classes)))
    values = pd.DataFrame(
        {
            "rock": pd.Categorical.from_codes(probabilities.argmax(axis=1), classes),
            "confidence": probabilities.max(axis=1).round(4),
            "entropy": entropy.round(4),
        }
    )
    return values.join(pd.DataFrame(probabilities.round(5), columns=classes).add_prefix("p_"))


def describe_rock_blocks(rock_blocks: RockBlocks, settings: GridSettings) -> Outcome:
    parts = [describe_layout(rock_blocks.layout, settings)]
    if rock_blocks.left_out:
        sentence = (
            f"{rock_blocks.left_out:,} blocks beside core that was neither assayed nor logged are "
            "left out."
        )
        parts.append(note(sentence))
    if rock_blocks.conflict_share > MAX_CONFLICT_SHARE:
        reason = (
            f"In {rock_blocks.conflict_share:.0%} of the blocks that new holes pass through, their "
            "assays point to another rock than the logged holes around them do. Only those blocks "
            "follow them. Log the new holes, and train again."
        )
        parts.append(warning("blocks", reason))
    return joined(parts)


def write_rock_blocks(
    rock_blocks: RockBlocks,
    length_unit: str | None,
    colours: Mapping[str, str],
    destination: Destination,
) -> Outcome:
    """The outcome has the blocks' layer, and the section of the report that shows them."""
    blocks, reach = rock_blocks.blocks, rock_blocks.layout.reach
    written = write_block_model(
        blocks, list(blocks.values), reach, destination.title, destination.folder
    )
    legend, sources = class_colours(rock_blocks.classes) | dict(colours), destination.credit.sources
    layers = [replace(layer, legend=legend, sources=sources) for layer in written.layers]
    return replace(written, layers=layers) + Outcome(
        sections=[blocks_section(blocks, length_unit, legend)]
    )
