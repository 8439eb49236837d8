"""A variogram for each variable and domain: from the user's file, or fitted, or borrowed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import pandas as pd

from gossan.columns.assays import matching_headers
from gossan.columns.labels import spelling_key
from gossan.errors import InputError
from gossan.io.blocks.variogram_file import VariogramEntry, read_variograms, write_variograms
from gossan.models.grades.composites import Grades
from gossan.progress import track
from gossan.spatial.blocks.domains import EVERYWHERE
from gossan.spatial.variograms.fitting import VariogramFit, fit_variogram
from gossan.spatial.variograms.model import Variogram
from gossan.views.grades.variograms import variogram_section
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome, finding, joined, warning

FEWEST_IN_A_DOMAIN = 60
"""A domain with fewer composites borrows the shape of the variogram of all domains together."""

FEWEST_TO_MEASURE = 10
"""Of the composites of a variable that has only one domain."""

Quantity = Literal["grades", "normal scores"]


@dataclass(frozen=True)
class GradeVariogram:
    """`fit` has the experimental points, where there were enough composites for any."""

    grades: Grades
    quantity: Quantity
    model: Variogram
    fit: VariogramFit | None
    source: Literal["given", "fitted", "borrowed"]


@dataclass(frozen=True)
class GivenVariograms:
    """The user's variograms.json."""

    file_name: str
    entries: list[VariogramEntry]

    def entry_for(self, grades: Grades, quantity: Quantity) -> VariogramEntry:
        """The entry for the domain of the grades, or else the one for all domains."""
        candidates = self._matching(grades.variable, grades.domain)
        candidates = candidates or self._matching(grades.variable, EVERYWHERE)
        if not candidates:
            raise InputError(f"{self.file_name} has no variogram for {grades.title}.")
        usable = [entry for entry in candidates if entry.of == quantity]
        if not usable:
            raise InputError(
                f"{self.file_name} has a variogram of {candidates[0].of} for {grades.title}, and "
                f"this job needs one of {quantity}. Leave out --variogram to have one fitted."
            )
        # An entry under the full header comes before one under the element alone.
        return next((entry for entry in usable if entry.variable == grades.variable), usable[0])

    @property
    def has_no_domains(self) -> bool:
        return all(entry.domain == EVERYWHERE for entry in self.entries)

    def _matching(self, variable: str, domain: str) -> list[VariogramEntry]:
        return [
            entry
            for entry in self.entries
            if matching_headers(entry.variable, [variable])
            and spelling_key(entry.domain) == spelling_key(domain)
        ]


def load_variograms(path: Path | None) -> GivenVariograms | None:
    return GivenVariograms(path.name, read_variograms(path)) if path else None


def is_one_population(given: GivenVariograms | None, settings: VariogramSettings) -> bool:
    """A variogram or a nugget for all the ground together would suit neither side of a shell."""
    return given.has_no_domains if given else settings.nugget is not None


def model_variograms(
    all_grades: Sequence[Grades],
    given: GivenVariograms | None,
    settings: VariogramSettings,
    quantity: Quantity = "grades",
) -> list[GradeVariogram]:
    pooled_models: dict[str, Variogram] = {}
    variograms = []
    for grades in track("Fitting variograms", all_grades):
        entry = given.entry_for(grades, quantity) if given else None
        by_domain = [other for other in all_grades if other.variable == grades.variable]
        is_only_domain = len(by_domain) == 1
        fewest = FEWEST_TO_MEASURE if is_only_domain else FEWEST_IN_A_DOMAIN
        can_be_measured = _varies(grades) and len(grades.values) >= fewest
        if entry and entry.model:
            fit = _fit(grades, entry, settings) if can_be_measured else None
            variograms.append(GradeVariogram(grades, quantity, entry.model, fit, "given"))
        elif can_be_measured or is_only_domain:
            fit = _fit(grades, entry, settings)
            variograms.append(GradeVariogram(grades, quantity, fit.model, fit, "fitted"))
        else:
            if grades.variable not in pooled_models:
                pooled = _pooled(grades, by_domain)
                pooled_models[grades.variable] = _fit(pooled, entry, settings).model
            model = _scaled_to(grades, pooled_models[grades.variable])
            variograms.append(GradeVariogram(grades, quantity, model, None, "borrowed"))
    return variograms


def _fit(grades: Grades, entry: VariogramEntry | None, settings: VariogramSettings) -> VariogramFit:
    shape_angles = grades.shape.angles if grades.shape and not entry else None
    try:
        return fit_variogram(
            grades.points,
            grades.values,
            grades.holes,
            nugget=entry.nugget if entry else settings.nugget,
            structures=entry.templates if entry else settings.structures,
            angles=settings.angles or shape_angles,
            smooth=False,
        )
    except InputError as error:
        raise InputError(f"{grades.title}: {error} Give one with --variogram FILE.") from None


def _varies(grades: Grades) -> bool:
    return bool(grades.values.std() > 1e-9 * abs(grades.values.mean()))


def _pooled(grades: Grades, by_domain: Sequence[Grades]) -> Grades:
    """The cut composites of every domain, under the title of `grades`."""
    table = pd.concat([other.composites.assign(value=other.values) for other in by_domain])
    return replace(grades, composites=table, top_cut=None, shape=None)


def _scaled_to(grades: Grades, model: Variogram) -> Variogram:
    """The model with the variance of the grades as its sill, which must not be zero."""
    sill = grades.values.var() if _varies(grades) else 1e-12 * model.sill
    return model.scaled(sill / model.sill)


def write_models(variograms: Sequence[GradeVariogram], folder: Path) -> None:
    entries = [
        VariogramEntry(
            variable=variogram.grades.variable,
            domain=variogram.grades.domain,
            of=variogram.quantity,
            **variogram.model.to_dict(),
        )
        for variogram in variograms
    ]
    write_variograms(entries, folder / "variograms.json")


def describe_variograms(
    variograms: Sequence[GradeVariogram], settings: VariogramSettings
) -> Outcome:
    """The doubts about each model."""
    parts = [describe_other_inputs([settings.variogram])]
    for variogram in variograms:
        title = variogram.grades.title
        if variogram.fit and not variogram.fit.structured:
            reason = (
                f"No spatial structure was found in {title}: near samples are no more alike than "
                "far ones."
            )
            parts.append(warning("variogram", reason))
        if variogram.source == "borrowed":
            reason = (
                f"{title} has too few distinct grades for a variogram, and borrows that of all "
                "domains."
            )
            parts.append(finding("variogram", reason, "changed", "warning"))
        is_set_by_user = variogram.source == "given" or settings.nugget
        if is_set_by_user and variogram.fit and variogram.quantity == "grades":
            parts.append(_describe_sill(variogram))
    return joined(parts)


def _describe_sill(variogram: GradeVariogram) -> Outcome:
    """A sill far from the variance suggests a model for another unit or variable."""
    sill, variance = variogram.model.sill, variogram.grades.values.var()
    if 0.2 < sill / variance < 5:
        return Outcome()
    reason = (
        f"The given sill for {variogram.grades.title} is {sill:.3g}, but the variance is "
        f"{variance:.3g}."
    )
    return finding("variogram", reason, severity="warning")


def plot_variograms(
    variograms: Sequence[GradeVariogram],
    study: GradeStudy,
    title: str = "Variograms",
    maps: bool = False,
) -> Outcome:
    """The report's section of models and experimental points."""
    entries = [(variogram.grades, variogram.model, variogram.fit) for variogram in variograms]
    section = variogram_section(
        entries, study.composite_length, study.holes.length_unit, maps=maps, title=title
    )
    return Outcome(sections=[section])
