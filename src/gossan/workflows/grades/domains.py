"""What --domains names, or the shell that is tried without it."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from gossan.arrays import Floats
from gossan.columns.labels import spelling_key
from gossan.errors import InputError, RegistryError, SettingsError
from gossan.findings import Findings
from gossan.io.blocks.table import block_file, read_rock_blocks
from gossan.io.meshes.solids import mesh_files, read_solids
from gossan.io.results.checksums import SUMMARY
from gossan.io.results.earlier_logs import UNIT, has_logs, read_earlier_logs
from gossan.io.results.folder import final_path
from gossan.layers import layers_in
from gossan.models.geology.model import GeologicalModel
from gossan.models.grades.compositing import Compositor
from gossan.models.grades.domaining import (
    MOST_DOMAINS,
    Domaining,
    ModelDomains,
    from_given,
    from_logged,
    without_domains,
)
from gossan.progress import step
from gossan.registry.registry import Registry
from gossan.spatial.blocks.domains import Domains, MeshDomains, RockBlockDomains
from gossan.spatial.holes.database import Holes, category_columns
from gossan.workflows.grades.settings import AUTO, NONE, VariogramSettings
from gossan.workflows.grades.shell import shell_if_called_for
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome, note


@dataclass(frozen=True)
class ChosenDomains:
    """`versions` are the registered models that the domains came from. `parting_cutoff` is
    between the ore and the waste that the domains part."""

    domaining: Domaining
    description: Outcome = field(default_factory=Outcome)
    versions: list[str] = field(default_factory=list)
    parting_cutoff: float | None = None


@step("Finding the domains")
def choose_domains(
    holes: Holes,
    variable: str,
    compositor: Compositor,
    topography: Floats | None,
    settings: VariogramSettings,
    is_one_population: bool,
) -> ChosenDomains:
    """`is_one_population` if the user gave a variogram or a mean for all the ground together."""
    setting, longest = settings.domains, min(compositor.lengths)
    columns = [name for table in holes.tables.values() for name in category_columns(table)]
    is_auto = setting.casefold() == AUTO
    if settings.shell and not is_auto:
        raise SettingsError("Give either --shell or --domains.")
    if setting.casefold() == NONE or (is_auto and is_one_population and not settings.shell):
        return ChosenDomains(without_domains(), Outcome(chosen={"domains": NONE}))
    if is_auto:
        domaining, cutoff, described = shell_if_called_for(
            holes, variable, compositor, topography, settings.shell
        )
        return ChosenDomains(domaining, described, parting_cutoff=cutoff)
    for column in columns:
        if spelling_key(column) == spelling_key(setting):
            domaining = from_logged(holes, column, compositor.barren, topography, longest)
            return ChosenDomains(domaining, _describe_logged(column, domaining))
    if has_logs(Path(setting)) and not block_file(setting):
        return _from_earlier_logs(holes, Path(setting), topography, longest)
    if chosen := _from_files(holes, setting, longest):
        return chosen
    return _from_registry(holes, settings, columns, longest)


def _describe_logged(column: str, domaining: Domaining) -> Outcome:
    sentence = f"The domains are solids of {column}."
    if domaining.geology and domaining.geology.outside_:
        sentence += " It lists only some bodies, so the rest of each hole is outside them."
    return note(sentence)


def _from_earlier_logs(
    holes: Holes, folder: Path, topography: Floats | None, longest: float
) -> ChosenDomains:
    logs = read_earlier_logs(folder, None)
    model = GeologicalModel(unlisted="unknown", max_units=MOST_DOMAINS)
    domains = ModelDomains(model.fit(logs.holes, UNIT, topography))
    described = Outcome(
        notes=[f"The domains are solids of the logs in {folder.name}."],
        chosen={"domains": str(final_path(folder))},
        hashes={f"{folder.name}/{name}": checksum for name, checksum in logs.hashes.items()},
    )
    return ChosenDomains(from_given(holes, domains, longest), described, logs.sources)


def _from_files(holes: Holes, setting: str, longest: float) -> ChosenDomains | None:
    findings, versions = Findings(), []
    domains: Domains
    if rock_blocks := block_file(setting):
        paths, domains = [rock_blocks], RockBlockDomains(*read_rock_blocks(rock_blocks))
    elif meshes := mesh_files(setting):
        paths, domains = meshes, MeshDomains(read_solids(meshes, findings))
        versions = _models_behind(Path(setting))
    else:
        return None
    named = [Path(setting)] if versions else paths
    recorded = ",".join(str(final_path(path)) for path in named)
    described = Outcome(chosen={"domains": recorded}, findings=findings)
    if len(findings):
        described += note("Some leaks in the meshes were closed; see findings.csv.")
    domaining = replace(from_given(holes, domains, longest), is_built=bool(versions))
    return ChosenDomains(domaining, described + describe_other_inputs(paths), versions)


def _models_behind(folder: Path) -> list[str]:
    """The geological model whose result this is, if it is one."""
    if not (folder / SUMMARY).is_file():
        return []
    layers = layers_in(json.loads((folder / SUMMARY).read_bytes()))
    return [source for layer in layers if layer.kind == "solids" for source in layer.sources]


def _from_registry(
    holes: Holes, settings: VariogramSettings, columns: list[str], longest: float
) -> ChosenDomains:
    registry = Registry(settings.store)
    try:
        version = registry.resolve(settings.domains)
    except RegistryError, SettingsError:
        raise SettingsError(
            f"There is no column of labels called '{settings.domains}', and no such file or model. "
            f"Found: {', '.join(columns) or 'none'}."
        ) from None
    model = registry.load(version)
    if not isinstance(model, GeologicalModel):
        raise SettingsError(f"{version} is not a geological model, so it cannot be --domains.")
    if model.crs_ and holes.crs and model.crs_ != holes.crs:
        raise InputError(f"{version} is in {model.crs_}, and the holes are in {holes.crs}.")
    described = note(f"The domains are the units of {version}.")
    described += Outcome(chosen={"domains": str(version)})
    return ChosenDomains(from_given(holes, ModelDomains(model), longest), described, [str(version)])
