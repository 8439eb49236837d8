"""New data, read as a stored model needs it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from gossan.columns.assays import matching_headers
from gossan.columns.roles import key
from gossan.errors import InputError
from gossan.io.holes.reader import read_holes
from gossan.io.tables.reader import Source
from gossan.io.wells.reader import read_wells
from gossan.models import aliases
from gossan.models.wells.features import matching
from gossan.registry.bundle import Bundle
from gossan.spatial.holes.database import Holes
from gossan.spatial.maps.survey import Survey
from gossan.spatial.wells.database import Wells

Data: TypeAlias = Holes | Wells | Survey


def opened(data: Source | Data, bundle: Bundle) -> Data:
    """`data` as the model takes it, read with the settings of its fit if it is not read yet."""
    takes, like = bundle.kind.takes, bundle.record.settings
    if not isinstance(data, Data):
        if takes == "wells":
            return read_wells(data, like=like, target=bundle.model.target_)
        if takes == "survey":
            from gossan.io.maps.reader import read_survey

            samples: Any = data
            return read_survey(
                samples,
                crs=like.get("crs"),
                columns=like.get("column"),
                missing=like.get("missing", ()),
            )
        return read_holes(data, like=like)
    if type(data).__name__.lower() != takes:
        raise InputError(f"{bundle.label} takes {takes}, and not {type(data).__name__.lower()}.")
    return data


def maps_lacking_from(data: Data, bundle: Bundle) -> str | None:
    """What is amiss and what settles it, if a survey lacks faults or layers that the model uses."""
    if not isinstance(data, Survey):
        return None
    from gossan.models.maps.kind import lacking_maps

    if not (lacking := lacking_maps(bundle.model, data)):
        return None
    return (
        f"This model's map rests on {', '.join(lacking)}, which a table of samples does not hold. "
        "Give it what gossan.read_survey(samples, faults=..., layers=...) returns, or run the "
        "predict job with those files."
    )


def refuse_lacking_maps(data: Data, bundle: Bundle) -> None:
    if reason := maps_lacking_from(data, bundle):
        raise InputError(reason)


def with_aliases(data: Data, bundle: Bundle, alias: Mapping[str, str]) -> Data:
    """With `alias` applied, as far as it names this model's variables."""
    names = [variable["name"] for variable in bundle.record.variables]
    if isinstance(data, Wells):
        names = bundle.model.variables_
        return matching.aliased(
            data, {k: v for k, v in alias.items() if key(k) in map(key, names)}, names
        )
    if isinstance(data, Survey):
        headers = bundle.model.headers(data, alias)
        own = {name: data.samples[header] for name, header in headers.items()}
        return replace(data, samples=data.samples.assign(**own)) if alias else data
    return aliases.aliased(
        data, names, {k: v for k, v in alias.items() if matching_headers(k, names)}
    )
