"""Making a block model the next version in the registry."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gossan.models.grades.kind import BlocksKind
from gossan.models.grades.stored_blocks import StoredBlocks
from gossan.spatial.blocks.grid import Blocks
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.registering import Registration, register
from gossan.workflows.versions.settings import FitSettings


def register_blocks(
    blocks: Blocks,
    variables: Sequence[str],
    main_cutoffs: Mapping[str, float],
    length_unit: str | None,
    crs: str | None,
    hole_names: Sequence[str],
    name: str,
    settings: FitSettings,
    fit: Outcome,
    folder: Path,
    made_from: Sequence[str],
    lower_bounds: Sequence[str] = (),
) -> Registration:
    """Store the grades, domain, density and confidence. `made_from` names the geological model."""
    model = StoredBlocks.of(
        blocks, variables, main_cutoffs, length_unit, crs, hole_names, lower_bounds
    )
    evidence = BlocksKind().evidence_from_fit(model, None)
    return register(model, name, evidence, {}, settings, fit, folder, made_from)
