"""New data, read as a stored model needs it.

A kind of model says which type of data it `takes`. Each type has one class here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol

from gossan.columns.assays import matching_headers
from gossan.columns.roles import key
from gossan.errors import InputError
from gossan.io.holes.points import read_holes_or_points
from gossan.io.holes.reader import read_holes
from gossan.io.tables.reader import Source
from gossan.io.wells.reader import read_wells
from gossan.models import aliases
from gossan.models.wells.features import matching
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.calculating import with_calculated_like
from gossan.spatial.holes.database import Holes
from gossan.spatial.maps.survey import Survey
from gossan.spatial.wells.database import Wells

Data = Holes | Wells | Survey

type ReaderOptions = Mapping[str, Any]
"""Keywords of `read_holes`, `read_wells` or `read_survey`."""


class InputType(Protocol):
    """How one type of data is made ready for a stored model."""

    data_class: type

    def read(self, source: Any, bundle: Bundle, options: ReaderOptions) -> Data:
        """Read as the model's fit did, except where `options` say otherwise."""

    def with_aliases(self, data: Any, bundle: Bundle, alias: Mapping[str, str]) -> Data:
        """Apply those of the aliases that name the model's variables."""

    def lacking_maps(self, data: Any, bundle: Bundle) -> list[str]:
        """The maps, such as faults, that the model uses and the data does not have."""


class HoleInput:
    data_class: type = Holes

    def read(self, source: Any, bundle: Bundle, options: ReaderOptions) -> Holes:
        if bundle.kind.takes_bare_points:
            return read_holes_or_points(source, bundle.record.settings, **options)
        return read_holes(source, like=bundle.record.settings, **options)

    def with_aliases(self, data: Holes, bundle: Bundle, alias: Mapping[str, str]) -> Holes:
        variables = [variable["name"] for variable in bundle.record.variables]
        used = {name: header for name, header in alias.items() if matching_headers(name, variables)}
        return aliases.aliased(data, variables, used)

    def lacking_maps(self, data: Holes, bundle: Bundle) -> list[str]:
        return []


class WellInput:
    data_class: type = Wells

    def read(self, source: Any, bundle: Bundle, options: ReaderOptions) -> Wells:
        like, target = bundle.record.settings, bundle.model.target_
        return read_wells(source, like=like, target=target, **options)

    def with_aliases(self, data: Wells, bundle: Bundle, alias: Mapping[str, str]) -> Wells:
        variables = bundle.model.variables_
        known = set(map(key, variables))
        used = {name: header for name, header in alias.items() if key(name) in known}
        return matching.aliased(data, used, variables)

    def lacking_maps(self, data: Wells, bundle: Bundle) -> list[str]:
        return []


class SurveyInput:
    """The map libraries are slow to import, so they wait until a model needs them."""

    data_class: type = Survey

    def read(self, source: Any, bundle: Bundle, options: ReaderOptions) -> Survey:
        from gossan.io.maps.reader import read_survey

        fitted = bundle.record.settings
        keywords = {"crs": fitted.get("crs"), **options}
        keywords["columns"] = fitted.get("column", {}) | options.get("columns", {})
        keywords["missing"] = [*options.get("missing", ()), *fitted.get("missing", ())]
        return read_survey(source, **keywords)

    def with_aliases(self, data: Survey, bundle: Bundle, alias: Mapping[str, str]) -> Survey:
        headers = bundle.model.headers(data, alias)
        if not alias:
            return data
        columns = {name: data.samples[header] for name, header in headers.items()}
        return replace(data, samples=data.samples.assign(**columns))

    def lacking_maps(self, data: Survey, bundle: Bundle) -> list[str]:
        from gossan.models.maps.kind import lacking_maps

        return lacking_maps(bundle.model, data)


INPUT_TYPES: dict[str, InputType] = {
    "holes": HoleInput(),
    "wells": WellInput(),
    "survey": SurveyInput(),
}


def opened(data: Source | Data, bundle: Bundle, options: ReaderOptions | None = None) -> Data:
    """`data` as the model takes it. Files and tables are read with the settings of the model's
    fit, except where `options` say otherwise."""
    takes = bundle.kind.takes
    if not isinstance(data, Data):
        return INPUT_TYPES[takes].read(data, bundle, options or {})
    if not isinstance(data, INPUT_TYPES[takes].data_class):
        raise InputError(f"{bundle.label} takes {takes}, and not {type(data).__name__.lower()}.")
    return with_calculated_like(data, bundle.record.settings) if isinstance(data, Holes) else data


def with_aliases(data: Data, bundle: Bundle, alias: Mapping[str, str]) -> Data:
    """`alias` gives headers for variables. Those that this model does not have are passed over."""
    return INPUT_TYPES[bundle.kind.takes].with_aliases(data, bundle, alias)


def maps_lacking_from(data: Data, bundle: Bundle) -> str | None:
    """A message for the user, if the data lacks faults or layers that the model uses."""
    lacking = INPUT_TYPES[bundle.kind.takes].lacking_maps(data, bundle)
    if not lacking:
        return None
    return (
        f"This model's map rests on {', '.join(lacking)}, which a table of samples does not hold. "
        "Give it what gossan.read_survey(samples, faults=..., layers=...) returns, or run the "
        "predict job with those files."
    )


def refuse_lacking_maps(data: Data, bundle: Bundle) -> None:
    if reason := maps_lacking_from(data, bundle):
        raise InputError(reason)
