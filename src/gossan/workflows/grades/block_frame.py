"""The empty block model, and the writing of a filled one: what krige and simulate share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError, SettingsError
from gossan.models.grades.composites import EVERYWHERE, Grades, usual_searches
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.estimation.search import Search
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.rounding import round_down
from gossan.spatial.variograms.model import Variogram
from gossan.views.exports.scene_files import write_picture
from gossan.views.scene.contents import Scene
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.grades.block_grid import lay_blocks, reach_of, write_block_files
from gossan.workflows.grades.domains import thicknesses
from gossan.workflows.grades.settings import BlockSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome

BLOCKS_AT_ONCE = 500_000


@dataclass(frozen=True)
class EmptyBlocks:
    """The blocks that are below ground and in reach of the drilling. `tonnes` is one block's, if
    known."""

    grid: Grid
    numbers: Indices
    domain: pd.Categorical
    reach: float
    traces: pd.DataFrame
    tonnes: float | None

    def blocks_in_domain(
        self, grades: Grades, kin: Sequence[Grades]
    ) -> Iterator[tuple[Indices, Floats]]:
        """In pieces, the rows and centres of the blocks in the domain of `grades` that lie in reach
        of that variable's composites: an element that few holes have is not spread over the
        rest."""
        composites = pd.concat([one.composites for one in kin if one.variable == grades.variable])
        near = reach_of(composites, self.reach, self.grid.size)
        own = np.flatnonzero(self.domain == grades.domain)
        for piece in parallel.slices(len(own), BLOCKS_AT_ONCE):
            centres = self.grid.centres(self.numbers[own[piece]])
            close = near.covers(centres)
            yield own[piece][close], centres[close]


def lay_out(study: GradeStudy, settings: BlockSettings, outcome: Outcome) -> EmptyBlocks:
    size = _block_size(study, settings, outcome)
    composites = pd.concat(
        [one.composites for one in (*study.grades, *study.alternative_unsampled)]
    )
    grid, numbers, reach, traces = lay_blocks(
        study.holes, composites, study.spacing, size, settings, outcome
    )
    pieces = [
        study.domain_at(grid.centres(numbers[rows]))
        for rows in parallel.slices(len(numbers), BLOCKS_AT_ONCE)
    ]
    unit, tonnes = study.holes.length_unit, None
    if settings.density and unit:
        tonnes = grid.volume * METRES_PER_UNIT[unit] ** 3 * settings.density
    elif settings.density:
        outcome.notes.append(
            "The unit of length is unknown, so volume is reported; see --coordinate-unit."
        )
    return EmptyBlocks(
        grid, numbers, pd.api.types.union_categoricals(pieces), reach, traces, tonnes
    )


def _block_size(study: GradeStudy, settings: BlockSettings, outcome: Outcome) -> list[float]:
    """By default no taller than the domains that matter are thick, since blocks are not split."""
    size = list(settings.block or study.spacing.block(study.length))
    if not settings.domains:
        return size
    thick = thicknesses(study.composites, study.variables[0]) * study.holes.depth_scale
    if not settings.block and len(thick):
        size[2] = min(size[2], round_down(thick.min()))
    for domain, usual in thick[thick < 0.95 * size[2]].items():
        reason = (
            f"The domain {domain} is about {usual:.2g} thick, and blocks are {size[2]:g} tall, so "
            "its volume and metal may be far out. Use a smaller --block."
        )
        outcome.warn("domain", reason)
    return size


def searches(model: Variogram, frame: EmptyBlocks, settings: BlockSettings) -> list[Search]:
    limits = settings.model_dump(include={"max_samples", "max_per_hole", "max_per_octant"})
    limits |= {
        "min_samples": min(settings.min_samples, settings.max_samples),
        "ranges": settings.search,
    }
    return usual_searches(model, frame.reach, limits)


def cutoffs(
    study: GradeStudy, settings: BlockSettings, estimates: pd.DataFrame
) -> dict[str, float]:
    given = settings.cutoff or []
    if len(given) > len(study.variables):
        raise SettingsError("--cutoff has more grades than there are variables.")
    usual = {n: float(f"{np.nan_to_num(estimates[n].quantile(0.9)):.2g}") for n in study.variables}
    return usual | dict(zip(study.variables, given, strict=False))


def write_blocks(
    study: GradeStudy,
    frame: EmptyBlocks,
    values: pd.DataFrame,
    shown: list[str],
    cutoff: dict[str, float],
    folder: Path,
    outcome: Outcome,
) -> None:
    """Write the blocks that have any estimate, or any reason for having none."""
    if not values[study.variables].count().any():
        raise InputError(
            "No block could be estimated. If the variogram is Gaussian, give it a nugget; "
            "otherwise widen --search."
        )
    if list(frame.domain.categories) != [EVERYWHERE]:
        values.insert(len(study.variables), "domain", frame.domain)
        shown = [*shown, "domain"]
    made = (
        values[study.variables + [n for n in values if n.endswith("_reason")]]
        .notna()
        .any(axis=1)
        .to_numpy()
    )
    blocks = (
        Blocks(frame.grid, frame.numbers, values)
        if made.all()
        else Blocks(frame.grid, frame.numbers[made], values[made].reset_index(drop=True))
    )
    write_block_files(blocks, shown, frame.reach, folder, outcome)
    outcome.chosen["cutoff"] = [cutoff[name] for name in study.variables]

    holes = study.holes
    samples = holes.desurvey().dropna(subset="x").dropna(subset=study.variables, how="all")
    scene = Scene(
        title=outcome.title,
        traces=frame.traces,
        samples=samples[[*INTERVAL, *study.variables]],
        blocks=replace(blocks, values=blocks.values[shown]),
        cutoffs=cutoff,
        length_unit=holes.length_unit or "",
        crs=holes.crs or "",
    )
    with step("Drawing the scenes"):
        write_viewer(scene, folder / "scene.html")
        outcome.notes += write_picture(scene, folder)
