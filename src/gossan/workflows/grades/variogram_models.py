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
from gossan.models.grades.composites import EVERYWHERE, Grades
from gossan.progress import track
from gossan.spatial.variograms.fitting import VariogramFit, fit_variogram
from gossan.spatial.variograms.model import Variogram
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.holes.reading import record_hash
from gossan.workflows.outcome import Outcome

FEWEST_COMPOSITES = 60
"""A domain with fewer borrows the shape of the variogram of all domains together."""

Of = Literal["grades", "normal scores"]


@dataclass(frozen=True)
class GradeVariogram:
    """`fit` has the experimental points, where there were enough composites for any."""

    grades: Grades
    model: Variogram
    fit: VariogramFit | None
    source: Literal["given", "fitted", "borrowed"]


def model_variograms(
    grades: Sequence[Grades], settings: VariogramSettings, of: Of = "grades"
) -> list[GradeVariogram]:
    written = read_variograms(settings.variogram) if settings.variogram else []
    pooled: dict[str, Variogram] = {}
    results = []
    for one in track("Fitting variograms", grades):
        kin = [other for other in grades if other.variable == one.variable]
        entry = _entry(written, one, of, settings.variogram)
        varied = one.values.std() > 1e-9 * abs(one.values.mean())
        enough = varied and len(one.values) >= (FEWEST_COMPOSITES if len(kin) > 1 else 10)
        if entry and entry.model:
            results.append(
                GradeVariogram(
                    one, entry.model, _fit(one, entry, settings) if enough else None, "given"
                )
            )
        elif enough or len(kin) == 1:
            fit = _fit(one, entry, settings)
            results.append(GradeVariogram(one, fit.model, fit, "fitted"))
        else:
            if one.variable not in pooled:
                table = pd.concat([other.composites.assign(value=other.values) for other in kin])
                pooled[one.variable] = _fit(
                    replace(one, composites=table, top_cut=None), entry, settings
                ).model
            shape = pooled[one.variable]
            sill = one.values.var() if varied else 1e-12 * shape.sill
            results.append(GradeVariogram(one, shape.scaled(sill / shape.sill), None, "borrowed"))
    return results


def record_variograms(
    modelled: Sequence[GradeVariogram],
    settings: VariogramSettings,
    folder: Path,
    outcome: Outcome,
    of: Of = "grades",
) -> None:
    written = [
        VariogramEntry(
            variable=one.grades.variable, domain=one.grades.domain, of=of, **one.model.to_dict()
        )
        for one in modelled
    ]
    write_variograms(written, folder / "variograms.json")
    if settings.variogram:
        record_hash(settings.variogram, outcome)
    for one in modelled:
        if one.fit and not one.fit.structured:
            reason = (
                f"No spatial structure was found in {one.grades.title}: near samples are no more "
                "alike than far ones."
            )
            outcome.warn("variogram", reason)
        if one.source == "borrowed":
            reason = (
                f"{one.grades.title} has too few distinct grades for a variogram, and borrows "
                "that of all domains."
            )
            outcome.findings.add("variogram", reason, "changed", "warning")
        if (
            (one.source == "given" or settings.nugget)
            and one.fit
            and not 0.2 < one.model.sill / one.grades.values.var() < 5
            and of == "grades"
        ):
            reason = (
                f"The given sill for {one.grades.title} is {one.model.sill:.3g}, but the variance "
                f"is {one.grades.values.var():.3g}."
            )
            outcome.findings.add("variogram", reason, "kept", "warning")


def _entry(
    written: Sequence[VariogramEntry], grades: Grades, of: Of, file: Path | None
) -> VariogramEntry | None:
    if file is None:
        return None
    own = [one for one in written if matching_headers(one.variable, [grades.variable])]
    for domain in (grades.domain, EVERYWHERE):
        if found := [one for one in own if spelling_key(one.domain) == spelling_key(domain)]:
            entry = min(found, key=lambda one: (one.of != of, one.variable != grades.variable))
            if entry.of != of:
                raise InputError(
                    f"{file.name} has a variogram of {entry.of} for {grades.title}, and this job "
                    f"needs one of {of}. Leave out --variogram to have one fitted."
                )
            return entry
    raise InputError(f"{file.name} has no variogram for {grades.title}.")


def _fit(grades: Grades, entry: VariogramEntry | None, settings: VariogramSettings) -> VariogramFit:
    try:
        return fit_variogram(
            grades.points,
            grades.values,
            grades.holes,
            nugget=entry.nugget if entry else settings.nugget,
            structures=entry.templates if entry else settings.structures,
            angles=settings.angles,
            smooth=False,
        )
    except InputError as error:
        raise InputError(f"{grades.title}: {error} Give one with --variogram FILE.") from None
