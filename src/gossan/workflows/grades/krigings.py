"""A kriging for each variable in each domain."""

from collections.abc import Sequence

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.models.grades.composites import Grades, with_neighbours
from gossan.spatial.estimation.kriging import Kriging
from gossan.workflows.grades.block_plan import BlockPlan, search_passes
from gossan.workflows.grades.by_domain import by_variable, refuse_unknown_domains
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.grades.variogram_models import GradeVariogram


def fit_krigings(
    variograms: Sequence[GradeVariogram],
    study: GradeStudy,
    plan: BlockPlan,
    settings: KrigeSettings,
) -> list[Kriging]:
    """Kriging is simple for a variable with a known mean, and otherwise ordinary."""
    known_means = by_variable(settings.mean, study.variables)
    soft = _soft_boundaries(settings, list(plan.blocks.domain.categories))
    all_grades = [variogram.grades for variogram in variograms]
    krigings = []
    for variogram in variograms:
        grades = _softened(variogram.grades, all_grades, soft)
        passes = search_passes(grades, variogram.model, plan, settings)
        kriging = Kriging(variogram.model, passes, known_means.get(grades.variable))
        krigings.append(kriging.fit(grades.points, grades.values, grades.holes))
    return krigings


def _soft_boundaries(settings: KrigeSettings, domains: list[str]) -> dict[tuple[str, str], float]:
    """By the spelling keys of the domain that borrows, and of the one that lends."""
    soft = {}
    for pair, distance in settings.soft.items():
        borrower, _, lender = pair.partition(":")
        if not (borrower and lender):
            raise SettingsError(f"--soft {pair} is not of the form DOMAIN:OTHER=LENGTH.")
        refuse_unknown_domains("soft", (borrower, lender), domains)
        soft[spelling_key(borrower), spelling_key(lender)] = distance
    return soft


def _softened(
    grades: Grades, all_grades: Sequence[Grades], soft: dict[tuple[str, str], float]
) -> Grades:
    lenders = [
        (other, soft[pair])
        for other in all_grades
        if (pair := (spelling_key(grades.domain), spelling_key(other.domain))) in soft
        and other.variable == grades.variable
    ]
    return with_neighbours(grades, lenders) if lenders else grades
