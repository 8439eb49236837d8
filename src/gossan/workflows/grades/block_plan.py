"""The blocks of a grade model, and the search around each: what krige and simulate share."""

import math
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from gossan.models.grades.composites import Grades
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.filling import domain_boxes, volumes_against_solids
from gossan.models.grades.searches import usual_searches
from gossan.progress import step
from gossan.spatial.blocks.layout import usual_block_size
from gossan.spatial.blocks.splitting import Split, usual_split
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram
from gossan.views.report.page import Section, Table, readable_headers
from gossan.workflows.grades.block_grid import BlockLayout, describe_layout, lay_out_blocks
from gossan.workflows.grades.by_domain import for_domain, refuse_unknown_domains
from gossan.workflows.grades.settings import BlockSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome, warning

SHARE_THAT_MATTERS = 0.05
"""Of the composites' metal. Blocks are split finely enough for the domains that have this much."""

VOLUME_TOLERANCE = 0.05


@dataclass(frozen=True)
class BlockPlan:
    """`volumes` sets each solid's volume beside that of its blocks."""

    blocks: EmptyBlocks
    layout: BlockLayout
    volumes: pd.DataFrame


def plan_blocks(study: GradeStudy, settings: BlockSettings) -> BlockPlan:
    domains = study.domaining.domains
    solids = {name: mesh for name, mesh in domains.solids.items() if len(mesh.triangles)}
    size = list(settings.block or usual_block_size(study.spacing, study.composite_length))
    whole_solids = solids if study.domaining.is_built and not settings.reach else {}

    refuse_unknown_domains(
        "domain-search", settings.domain_search, {one.domain for one in study.grades}
    )

    # Both treatments of unassayed core share the blocks, so that their metal can be compared.
    all_grades = chain(study.grades, *study.alternative_unsampled.values())
    composites = pd.concat([grades.composites for grades in all_grades])
    layout = lay_out_blocks(
        study.holes, composites, study.spacing, size, settings, list(whole_solids.values())
    )

    with step("Splitting blocks"):
        split: Split = (1, 1, 1)
        if settings.sub_blocks:
            split = settings.sub_blocks[0], settings.sub_blocks[1], settings.sub_blocks[2]
        elif solids:
            shaped = [solids[name] for name in _domains_that_matter(study) if name in solids]
            split = usual_split(shaped, list(solids.values()), size, settings.rotation)
        sampled = {grades.domain for grades in study.grades}
        boxes = domain_boxes(layout.grid, layout.numbers, domains, split, sampled, layout.is_ground)
    blocks = EmptyBlocks(boxes, layout.reach, layout.fills_gaps, list(whole_solids))
    return BlockPlan(blocks, layout, volumes_against_solids(blocks, solids))


def _domains_that_matter(study: GradeStudy) -> list[str]:
    metal = pd.Series(
        {one.domain: np.abs(one.values).sum() for one in study.grades_of(study.variables[0])}
    )
    return list(metal.index[metal >= SHARE_THAT_MATTERS * metal.sum()])


def search_passes(
    grades: Grades, model: Variogram, plan: BlockPlan, settings: BlockSettings
) -> list[Search]:
    # An equal share for each octant stops a cluster of holes from crowding out the others.
    share = math.ceil(settings.max_samples / 8)
    usual_per_octant = share if 2 * share >= settings.min_samples else None
    return usual_searches(
        model,
        plan.layout.furthest,
        ranges=for_domain(settings.domain_search, grades.domain) or settings.search,
        min_samples=min(settings.min_samples, settings.max_samples),
        max_samples=settings.max_samples,
        max_per_hole=settings.max_per_hole,
        max_per_octant=settings.max_per_octant or usual_per_octant,
    )


def describe_plan(plan: BlockPlan, settings: BlockSettings) -> Outcome:
    outcome, parts = describe_layout(plan.layout, settings), plan.blocks.boxes.parts
    if parts:
        outcome += Outcome(chosen={"sub_blocks": list(parts.split)})
    is_trimmed = bool(settings.extent or settings.reach)
    for name, solid, in_blocks, ratio in plan.volumes.itertuples(index=False):
        if abs(ratio - 1) > VOLUME_TOLERANCE and not (is_trimmed and ratio < 1):
            reason = (
                f"The blocks of {name} have a volume of {in_blocks:,.0f}, and its solid "
                f"{solid:,.0f}. The solid goes beyond the drilling or the ground, lies in an "
                "earlier one, or needs more --sub-blocks."
            )
            outcome += warning("domain", reason)
    ratios = plan.volumes.set_index("domain")["ratio"].to_dict()
    return outcome + Outcome(metrics={"block_volume_over_solid": ratios} if ratios else {})


def describe_volumes(plan: BlockPlan) -> Outcome:
    if plan.volumes.empty:
        return Outcome()
    guide = "Each domain's blocks should have the volume of its solid."
    return Outcome(sections=[Section("Domains", [guide, Table(readable_headers(plan.volumes))])])
