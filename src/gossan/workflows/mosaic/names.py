"""A refit's classes keep the names and colours that they had in the version before."""

import pandas as pd

from gossan.errors import GossanError
from gossan.models.kind import colours_of
from gossan.models.mosaic import inheritance
from gossan.models.mosaic.model import DataMosaic
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.views.mosaic.colours import model_colours
from gossan.workflows.outcome import Outcome, note

VERSIONS_SEARCHED = 20


def with_earlier_names(
    model: DataMosaic, samples: pd.DataFrame, name: str, store: str | None
) -> tuple[DataMosaic, Outcome]:
    try:
        earlier = _newest_of_same_sort(model, name, Registry(store))
        if earlier is None:
            return model, Outcome()
        if model.guided:
            kept = inheritance.same_rocks(model, earlier.model)
        else:
            before = earlier.model.apply(samples)
            kept = inheritance.persisting_classes(model, earlier.model, before)
    except GossanError as error:
        return model, note(f"No names were kept from an earlier version of {name}. {error}")

    old = earlier.model
    # The ramp of grade domains depends on their number, so only chosen colours are kept.
    colours = colours_of(old) if old.grade_domains_ else model_colours(old)
    model = inheritance.continuing(model, kept, colours)
    lasting = [one for one in model.class_names_ if one in kept.values()]
    lost = [one for one in old.class_names_ if one not in lasting]
    if old.grade_domains_ and old.current_names_ == old.fitted_names_ and not colours:
        return model, Outcome()
    said = f"{len(lasting)} of {len(model.class_names_)} classes keep their names and colours from "
    said += f"{earlier.label}."
    if lost:
        said += f" No class continues {', '.join(lost)}."
    return model, note(said) + Outcome(summary={"names_from": earlier.label})


def _newest_of_same_sort(model: DataMosaic, name: str, registry: Registry) -> Bundle | None:
    for version in registry.versions_named(name)[::-1][:VERSIONS_SEARCHED]:
        if version.kind == "mosaic":
            bundle = registry.show(version)
            if inheritance.is_same_sort(model, bundle.model):
                return bundle
    return None
