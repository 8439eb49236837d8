"""Each block's density: from a column, by domain, or one number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gossan.arrays import Floats
from gossan.columns.assays import find_variable
from gossan.columns.roles import METRES_PER_UNIT
from gossan.columns.vocabulary import words
from gossan.errors import InputError, SettingsError
from gossan.models.grades.composites import Grades, split_grades
from gossan.models.grades.compositing import Compositor, usual_lengths
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.tonnage import Amounts
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.workflows.grades.by_domain import for_domain, refuse_unknown_domains
from gossan.workflows.grades.settings import HEAVIEST, BlockSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.grades.variogram_models import GradeVariogram
from gossan.workflows.outcome import Outcome, note, warning

DENSITY_WORDS = {"density", "dens", "sg", "densidad", "densidade", "densite", "плотность"}

LIGHTEST = 0.5


@dataclass(frozen=True)
class Densities:
    """For each row of the blocks: t/m³, and its `tonnes` if the unit of length is known."""

    values: Floats | None
    tonnes: Floats | None
    description: Outcome

    @property
    def column(self) -> dict[str, np.ndarray]:
        """For the table of blocks."""
        return {} if self.values is None else {"density": self.values.astype(np.float32)}

    def amounts(self, blocks: EmptyBlocks, counted: np.ndarray) -> Amounts:
        tonnes = None if self.tonnes is None else self.tonnes * counted
        return Amounts(blocks.volumes * counted, tonnes)


def estimate_density(
    study: GradeStudy,
    blocks: EmptyBlocks,
    variograms: Sequence[GradeVariogram],
    settings: BlockSettings,
) -> Densities:
    given = settings.density or _density_column(study)
    if given is None:
        return Densities(None, None, Outcome())
    if isinstance(given, str):
        values, described = _kriged(
            find_variable(given, study.holes.variables), study, blocks, variograms
        )
    elif isinstance(given, dict):
        values, described = _by_domain(given, blocks), Outcome()
    else:
        values, described = np.full(len(blocks), given), Outcome()
    unit = study.holes.length_unit
    if unit is None:
        unknown = note(
            "The unit of length is unknown, so volume is reported; see --coordinate-unit."
        )
        return Densities(values, None, described + unknown)
    return Densities(values, values * blocks.volumes * METRES_PER_UNIT[unit] ** 3, described)


def _density_column(study: GradeStudy) -> str | None:
    """The only column that is called density and has the values of rock, if there is one."""
    holes = study.holes
    found = [
        name
        for name in holes.variables
        if DENSITY_WORDS.intersection(words(name))
        and 1 <= holes.table_with(name)[name].median() <= 8
    ]
    return found[0] if len(found) == 1 else None


def _by_domain(given: dict[str, float], blocks: EmptyBlocks) -> Floats:
    domains = list(blocks.domain.categories)
    refuse_unknown_domains("density", given.keys() - {"*"}, domains)
    densities = [for_domain(given, name) or given.get("*", np.nan) for name in domains]
    values = np.array(densities)[blocks.domain.codes]
    if np.isnan(values).any():
        lacking = blocks.domain[np.isnan(values)][0]
        raise SettingsError(f"--density has none for {lacking}. Add it, or *=NUMBER for the rest.")
    return np.asarray(values)


def _kriged(
    column: str, study: GradeStudy, blocks: EmptyBlocks, variograms: Sequence[GradeVariogram]
) -> tuple[Floats, Outcome]:
    """With the weights of the first variable's variogram, since density mostly follows grade."""
    by_domain = _measured(column, study)
    first = study.variables[0]
    models = {one.grades.domain: one.model for one in variograms if one.grades.variable == first}
    pooled_mean = float(np.concatenate([grades.values for grades in by_domain]).mean())
    values = np.full(len(blocks), pooled_mean)
    for grades in by_domain:
        rows = np.flatnonzero(blocks.domain == grades.domain)
        values[rows] = domain_mean = grades.weights @ grades.values
        if grades.domain in models and len(rows):
            kriging = Kriging(models[grades.domain], Search(max_samples=16, max_per_hole=6))
            kriging.fit(grades.points, grades.values, grades.holes)
            estimates = kriging.predict(grades.unfolded(blocks.centres(rows)), filtered=True)
            within = estimates["estimate"].clip(grades.values.min(), grades.values.max())
            values[rows] = within.fillna(domain_mean)

    described = note(f"Density is kriged from {column}.") + Outcome(chosen={"density": column})
    unmeasured = set(blocks.domain.unique()) - {grades.domain for grades in by_domain}
    if unmeasured:
        reason = (
            f"{', '.join(sorted(unmeasured))} has no {column}, and takes the mean of all, "
            f"{pooled_mean:.2f}. See --density DOMAIN=NUMBER."
        )
        described += warning("density", reason)
    return values, described


def _measured(column: str, study: GradeStudy) -> list[Grades]:
    """A density of zero, or any other that no rock has, stands for no measurement."""
    holes = study.holes
    name, table = next((name, table) for name, table in holes.tables.items() if column in table)
    is_possible = table[column].between(LIGHTEST, HEAVIEST)
    if is_possible.sum() <= table[column].count() / 2:
        raise InputError(f"{column} is not in t/m³: its median is {table[column].median():g}.")
    possible = table.assign(**{column: table[column].where(is_possible)})
    holes = replace(holes, tables={**holes.tables, name: possible}).on_support_of([column])
    compositor = Compositor(usual_lengths(holes, [column]), table[:0], {}, ["ignore"])
    composites = holes.in_coordinate_unit(compositor.composite(holes, study.domaining)["ignore"])
    return split_grades(composites, [column], 2 * study.spacing.usual, study.domaining)
