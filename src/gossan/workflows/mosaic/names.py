"""A refit's classes keep the names and colours that they had in earlier versions."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Self

import pandas as pd

from gossan.errors import GossanError
from gossan.models.kind import colours_of
from gossan.models.mosaic import inheritance
from gossan.models.mosaic.model import DataMosaic
from gossan.registry.bundle import Bundle
from gossan.registry.registry import Registry
from gossan.views.mosaic.colours import model_colours
from gossan.workflows.mosaic.settings import PseudologSettings
from gossan.workflows.outcome import Outcome, note

VERSIONS_SEARCHED = 20

NONE = "none"


@dataclass(frozen=True)
class EarlierVersions:
    """The mosaics that names may come from, newest first. `description` records the newest, so
    that a repeat of the job gives the same names."""

    bundles: list[Bundle] = field(default_factory=list)
    description: Outcome = field(default_factory=lambda: Outcome(chosen={"names_from": NONE}))

    @classmethod
    def of(cls, name: str, settings: PseudologSettings) -> Self:
        registry, wanted = Registry(settings.store), settings.names_from
        if wanted and wanted.casefold() == NONE:
            return cls()
        try:
            last = registry.resolve(wanted) if wanted else None
            versions = registry.versions_named(last.name if last else name)
            mosaics = (
                registry.show(version)
                for version in reversed(versions)
                if version.kind == "mosaic" and (last is None or version.number <= last.number)
            )
            bundles = []
            for bundle in islice(mosaics, VERSIONS_SEARCHED):
                bundle.check_usable()
                bundles.append(bundle)
                if bundle.record.settings.get("names_from") == NONE:
                    break
        except GossanError as error:
            return cls(description=note(f"No names were kept from an earlier version. {error}"))
        return cls(bundles, Outcome(chosen={"names_from": bundles[0].label})) if bundles else cls()

    def guided_by(self, target: str) -> Bundle | None:
        """The newest that learnt from this column."""
        for bundle in self.bundles:
            if (bundle.model.target_ or "").casefold() == target.casefold():
                return bundle
        return None

    def naming(self, model: DataMosaic, samples: pd.DataFrame) -> tuple[DataMosaic, Outcome]:
        """An unguided `model`, just fitted to `samples`, with the names and colours that last.

        The newest version of its sort is matched first. Older ones that were relabelled then name
        other classes, so that a trial fit loses no names.
        """
        alike = [
            bundle
            for bundle in self.bundles
            if not bundle.model.guided and bundle.model.grade_domains_ == model.grade_domains_
        ]
        relabelled = [one for one in alike[1:] if "relabelled_from" in one.record.settings]
        kept = _Kept()
        for bundle in [*alike[:1], *relabelled]:
            try:
                kept.add(model, bundle, samples, is_newest=bundle is alike[0])
            except GossanError as error:
                kept.faults.append(f"No names were kept from {bundle.label}. {error}")
        model, called = inheritance.with_names(model, kept.names)
        model.renames_ = {name: name for name in kept.chosen_names}
        model.colours_ = {called[name]: colour for name, colour in kept.colours.items()}
        lost = sorted(set(alike[0].model.renames_.values()) - set(called.values())) if alike else []
        return model, note(*kept.faults) + _describe_kept(kept, model, lost)


@dataclass
class _Kept:
    """By class of the new fit: its earlier name and colour. A user named those in `chosen`."""

    names: dict[str, str] = field(default_factory=dict)
    chosen: set[str] = field(default_factory=set)
    colours: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    @property
    def chosen_names(self) -> list[str]:
        return [old for new, old in self.names.items() if new in self.chosen]

    def add(
        self, model: DataMosaic, bundle: Bundle, samples: pd.DataFrame, is_newest: bool
    ) -> None:
        earlier = bundle.model
        matches = inheritance.persisting_classes(model, earlier, samples, bundle.record.groups)
        # A name that was made up is true only of the same variables, or of one fit's grades.
        are_still_true = not model.grade_domains_ and earlier.variables_ == model.variables_
        # The ramp of grade domains depends on their number, so only chosen colours are kept.
        colours = colours_of(earlier) if model.grade_domains_ else model_colours(earlier)
        taken = self.chosen_names
        for new, old in matches.items():
            is_chosen = old in earlier.renames_.values()
            if new in self.chosen or old in taken or not (is_chosen or is_newest):
                continue
            if is_chosen:
                self.chosen.add(new)
            if is_chosen or are_still_true:
                self.names[new] = old
            if old in colours:
                self.colours[new] = colours[old]
            if new in self.names and bundle.label not in self.sources:
                self.sources.append(bundle.label)


def _describe_kept(kept: _Kept, model: DataMosaic, lost: list[str]) -> Outcome:
    lines = []
    if kept.names:
        lines.append(
            f"{len(set(kept.names.values()))} of {len(model.class_names_)} classes keep their "
            f"names and colours from {' and '.join(kept.sources)}."
        )
    if lost:
        lines.append(f"No class of this fit is the earlier {', '.join(lost)}.")
    return note(*lines)
