"""The colours of a mosaic's classes, and of the logged rocks beside them."""

import pandas as pd

from gossan.models.kind import colours_of
from gossan.models.labels import renamed_colours
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.views.palette import DISTINCT, LOGGED, class_colours, completed, shade_unlike

UNFITTED = "#888888"


def model_colours(model: DataMosaic) -> dict[str, str]:
    """Those stored with it, or else a ramp for grade domains and the usual palette for rocks."""
    usual = class_colours(model.fitted_names_, ordered=model.grade_domains_)
    names = dict(zip(model.fitted_names_, model.current_names_, strict=True))
    return renamed_colours(usual, names) | colours_of(model)


def colours(logs: PseudoLogs) -> dict[str, str]:
    fitted = model_colours(logs.model)
    return {name: fitted.get(name, UNFITTED) for name in logs.mosaic.classes}


def logged_colours(logs: PseudoLogs) -> dict[str, str]:
    """A rock has the colour that it had in the fitted holes. Where the classes are the logged
    rocks, it has its class's."""
    if logs.logged is None:
        return {}
    rocks = _longest_first(logs.logged["rock"], logs.logged["to"] - logs.logged["from"])
    if logs.model.guided or logs.taught:
        return completed(colours(logs), rocks)
    held_out = logs.fitted.held_out if logs.fitted else logs.held_out.get(0)
    fitted = [] if held_out is None else _longest_first(held_out["truth"], held_out["weight"])
    palette = LOGGED if logs.model.grade_domains_ else DISTINCT
    return completed(class_colours(fitted, palette=palette), rocks, palette)


def colours_to_store(logs: PseudoLogs) -> dict[str, str]:
    """For a new fit. A class that has no colour yet takes a shade of the rock that it is mostly
    logged as."""
    model, mostly = logs.model, logs.mostly_logged_as
    stored = colours_of(model)
    if model.grade_domains_:
        return stored
    if mostly is None or model.guided:
        return completed(stored, model.class_names_)
    of_rock = logged_colours(logs)
    for name in model.class_names_:
        if name not in stored:
            base = of_rock[mostly.at[name, "rock"]] if name in mostly.index else UNFITTED
            stored[name] = shade_unlike(base, list(stored.values()))
    return {name: stored[name] for name in model.class_names_}


def _longest_first(rocks: pd.Series, lengths: pd.Series) -> list[str]:
    return list(lengths.groupby(rocks).sum().sort_values(ascending=False, kind="stable").index)
