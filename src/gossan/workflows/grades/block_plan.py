"""The blocks of a grade model, and the search around each: what krige and simulate share."""

from dataclasses import dataclass
from itertools import chain

import pandas as pd

from gossan.columns.roles import METRES_PER_UNIT
from gossan.models.grades.compositing import domain_thicknesses
from gossan.models.grades.empty_blocks import EmptyBlocks, domains_of_blocks
from gossan.models.grades.searches import usual_searches
from gossan.spatial.blocks.layout import usual_block_size
from gossan.spatial.estimation.search import Search
from gossan.spatial.rounding import round_down
from gossan.spatial.variograms.model import Variogram
from gossan.workflows.grades.block_grid import BlockLayout, describe_layout, lay_out_blocks
from gossan.workflows.grades.settings import BlockSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome, joined, note, warning


@dataclass(frozen=True)
class BlockPlan:
    """`thin_domains` has the thickness of each domain that matters and is thinner than a block."""

    blocks: EmptyBlocks
    layout: BlockLayout
    thin_domains: dict[str, float]


def plan_blocks(study: GradeStudy, settings: BlockSettings) -> BlockPlan:
    holes = study.holes
    thicknesses = {}
    if settings.domains:
        in_depth_unit = domain_thicknesses(study.composites, study.variables[0])
        thicknesses = (in_depth_unit * holes.depth_scale).to_dict()

    size = list(settings.block or usual_block_size(study.spacing, study.composite_length))
    if thicknesses and not settings.block:
        # Blocks are not split, so they must be no taller than the domains are thick.
        size[2] = min(size[2], round_down(min(thicknesses.values())))
    thin_domains = {name: thick for name, thick in thicknesses.items() if thick < 0.95 * size[2]}

    # Both treatments of unassayed core share the blocks, so that their metal can be compared.
    all_grades = chain(study.grades, *study.alternative_unsampled.values())
    composites = pd.concat([grades.composites for grades in all_grades])
    layout = lay_out_blocks(holes, composites, study.spacing, size, settings)

    tonnes = None
    if settings.density and holes.length_unit:
        tonnes = layout.grid.volume * METRES_PER_UNIT[holes.length_unit] ** 3 * settings.density
    domain = domains_of_blocks(layout.grid, layout.numbers, study.domains)
    blocks = EmptyBlocks(layout.grid, layout.numbers, domain, layout.reach, tonnes)
    return BlockPlan(blocks, layout, thin_domains)


def search_passes(model: Variogram, reach: float, settings: BlockSettings) -> list[Search]:
    return usual_searches(
        model,
        reach,
        ranges=settings.search,
        min_samples=min(settings.min_samples, settings.max_samples),
        max_samples=settings.max_samples,
        max_per_hole=settings.max_per_hole,
        max_per_octant=settings.max_per_octant,
    )


def describe_plan(plan: BlockPlan, settings: BlockSettings) -> Outcome:
    parts = []
    height = plan.blocks.grid.size[2]
    for domain, thickness in plan.thin_domains.items():
        reason = (
            f"The domain {domain} is about {thickness:.2g} thick, and blocks are {height:g} tall, "
            "so its volume and metal may be far out. Use a smaller --block."
        )
        parts.append(warning("domain", reason))
    parts.append(describe_layout(plan.layout, settings))
    if settings.density and plan.blocks.tonnes is None:
        parts.append(
            note("The unit of length is unknown, so volume is reported; see --coordinate-unit.")
        )
    return joined(parts)
