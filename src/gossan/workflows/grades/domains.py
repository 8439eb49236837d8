"""The files that --domains may name: closed meshes, or a rock block model."""

from dataclasses import dataclass
from pathlib import Path

from gossan.io.blocks.table import block_file, read_rock_blocks
from gossan.io.meshes.solids import mesh_files, read_solids
from gossan.io.results.folder import final_path
from gossan.spatial.blocks.domains import Domains, MeshDomains, RockBlockDomains
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome


@dataclass(frozen=True)
class DomainFiles:
    paths: list[Path]
    domains: Domains


def load_domains(setting: str | None) -> DomainFiles | None:
    """None if the setting names no file, and so is a logged column or is not given."""
    if not setting:
        return None
    if rock_blocks := block_file(setting):
        return DomainFiles([rock_blocks], RockBlockDomains(*read_rock_blocks(rock_blocks)))
    if meshes := mesh_files(setting):
        return DomainFiles(meshes, MeshDomains(read_solids(meshes)))
    return None


def describe_domains(files: DomainFiles | None) -> Outcome:
    if files is None:
        return Outcome()
    setting = ",".join(str(final_path(path)) for path in files.paths)
    return Outcome(chosen={"domains": setting}) + describe_other_inputs(files.paths)
