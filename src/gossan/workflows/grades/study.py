"""From holes to cut composites by domain: the first step of variogram, krige and simulate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.errors import InputError
from gossan.models.grades.above_range import AboveRange, settle_above_range
from gossan.models.grades.composites import Grades, split_grades, with_top_cut
from gossan.models.grades.compositing import (
    Compositor,
    Unsampled,
    treatments_to_compare,
    usual_background,
    usual_lengths,
)
from gossan.models.grades.contacts import contact_profiles
from gossan.models.grades.domaining import Domaining
from gossan.progress import step
from gossan.spatial.estimation.spacing import FEWEST_FOR_A_PATTERN, Spacing
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.unsampled import never_sampled, unassayed_holes
from gossan.views.grades.composites import composite_sections
from gossan.views.grades.contacts import contacts_section
from gossan.workflows.grades.by_domain import (
    by_variable,
    for_domain,
    refuse_unknown_domains,
    split_by_domain,
)
from gossan.workflows.grades.domains import ChosenDomains, choose_domains
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.holes.reading import find_variables
from gossan.workflows.outcome import Outcome, finding, joined, note


@dataclass(frozen=True)
class GradeStudy:
    """The composites that grades are estimated from, and what was settled in making them.

    Attributes
    ----------
    composites
        One table with every variable and the `domain`, before top-cuts, in the user's depths.
    grades
        The same split by variable and domain, and cut. Depths are in the unit of the coordinates.
    alternative_unsampled
        The grades under the other treatment of unassayed core, if that makes a difference.
    lengths
        The variables, by the length of their composites in the user's depths.
    hole_count
        Of the holes that have these variables and a position.
    unassayed_share
        Of the length drilled.
    """

    holes: Holes
    variables: list[str]
    chosen_domains: ChosenDomains
    composites: pd.DataFrame
    grades: list[Grades]
    alternative_unsampled: dict[Unsampled, list[Grades]]
    lengths: Mapping[float, list[str]]
    spacing: Spacing
    hole_count: int
    unassayed_share: float
    background: Mapping[str, float]
    above_range: list[AboveRange]

    @property
    def domaining(self) -> Domaining:
        return self.chosen_domains.domaining

    def grades_of(self, variable: str) -> list[Grades]:
        """In each domain."""
        return [grades for grades in self.grades if grades.variable == variable]

    @property
    def composite_length(self) -> float:
        """The shortest, in the unit of the coordinates."""
        return min(self.lengths) * self.holes.depth_scale

    @property
    def lower_bounds(self) -> list[str]:
        """The variables whose results above range stand at their limit."""
        return [account.variable for account in self.above_range if account.estimate is None]


def study_grades(
    holes: Holes, settings: VariogramSettings, topography: Floats | None, is_one_population: bool
) -> GradeStudy:
    """`is_one_population` if the user gave a variogram or a mean for all the ground together."""
    variables = find_variables(settings.variables, holes)
    holes = holes.on_support_of(variables)
    samples = holes.desurvey()
    assayed = _assayed_and_placed(samples, variables)
    spacing = Spacing.of(assayed[XYZ].to_numpy(), assayed["hole"])
    lengths = {settings.length: variables} if settings.length else usual_lengths(holes, variables)

    # High grades.
    given_cuts = {name: None if cut == "none" else cut for name, cut in settings.top_cut.items()}
    cuts_by_domain = split_by_domain(given_cuts, variables)
    top_cuts = cuts_by_domain.get("", {})
    settled, above_range = settle_above_range(holes, variables, settings.above_range, top_cuts)

    # Core that was never assayed.
    unassayed = never_sampled(holes, settings.unassayed_holes == "background")
    unassayed_share = float((unassayed["to"] - unassayed["from"]).sum() / holes.ends.sum())
    background = usual_background(samples, variables) | by_variable(settings.background, variables)
    treatments = treatments_to_compare(settings.unsampled, unassayed_share, background)

    compositor = Compositor(lengths, unassayed, background, treatments)
    chosen_domains = choose_domains(
        settled, variables[0], compositor, topography, settings, is_one_population
    )
    domaining = chosen_domains.domaining
    if domaining.log is not None and not settings.length:
        lengths = usual_lengths(holes, variables, by_metal=True)
        compositor = replace(compositor, lengths=lengths)
    with step("Compositing"):
        tables = compositor.composite(settled, domaining)
    domain_names = list(tables[treatments[0]]["domain"].cat.categories)
    refuse_unknown_domains("top-cut", cuts_by_domain, domain_names)

    def cut_grades(treatment: Unsampled) -> list[Grades]:
        table = holes.in_coordinate_unit(tables[treatment])
        return [
            with_top_cut(one, top_cuts | (for_domain(cuts_by_domain, one.domain) or {}), background)
            for one in split_grades(table, variables, 2 * spacing.usual, domaining)
        ]

    chosen, *alternatives = treatments
    return GradeStudy(
        holes=holes,
        variables=variables,
        chosen_domains=chosen_domains,
        composites=tables[chosen],
        grades=cut_grades(chosen),
        alternative_unsampled={treatment: cut_grades(treatment) for treatment in alternatives},
        lengths=lengths,
        spacing=spacing,
        hole_count=assayed["hole"].nunique(),
        unassayed_share=unassayed_share,
        background=background,
        above_range=above_range,
    )


def _assayed_and_placed(samples: pd.DataFrame, variables: list[str]) -> pd.DataFrame:
    assayed = samples.dropna(subset=variables, how="all").dropna(subset=XYZ)
    if assayed.empty:
        raise InputError(
            f"No sample of {' or '.join(variables)} has a position. Add a collar table."
        )
    return assayed


def describe_study(study: GradeStudy, settings: VariogramSettings) -> Outcome:
    chosen: dict[str, object] = {"variables": study.variables, "background": study.background}
    # A shell is tried on composites of another length, so a repeat must not fix this one.
    if len(study.lengths) == 1 and study.domaining.log is None:
        chosen["length"] = min(study.lengths)
    summary = {
        "variables": study.variables,
        "hole_spacing": study.spacing.usual,
        "never_assayed": study.unassayed_share,
        "above_range": [asdict(account) for account in study.above_range],
        "composites": [grades.statistics() for grades in study.grades],
    }
    return (
        Outcome(summary=summary, chosen=chosen)
        + study.chosen_domains.description
        + _describe_composites(study)
        + _describe_unassayed(study, settings)
        + joined(map(_describe_above_range, study.above_range))
        + _describe_top_cuts(study.grades)
    )


def describe_distributions(study: GradeStudy) -> Outcome:
    """The report's contact plots, and its statistics and probability plots of the composites."""
    sections = composite_sections(study.grades)
    variable = study.variables[0]
    if profiles := contact_profiles(study.composites, variable):
        sections = [contacts_section(profiles, variable, study.holes.depth_unit), *sections]
    return Outcome(sections=sections)


def _describe_composites(study: GradeStudy) -> Outcome:
    if len(study.lengths) == 1:
        lengths = f"{min(study.lengths):g}"
    else:
        lengths = " and ".join(
            f"{length:g} for {', '.join(names)}" for length, names in study.lengths.items()
        )
    sentence = f"{len(study.composites):,} composites of {lengths}"
    if study.hole_count >= FEWEST_FOR_A_PATTERN:
        sentence += f"; the holes are about {study.spacing.usual:.0f} apart"
    return note(f"{sentence}.")


def _describe_unassayed(study: GradeStudy, settings: VariogramSettings) -> Outcome:
    notes = []
    if study.unassayed_share and study.background:
        treated = "is ignored"
        if settings.unsampled == "background":
            grades = ", ".join(f"{name} {grade:g}" for name, grade in study.background.items())
            treated = f"counts as background ({grades})"
        notes.append(
            f"{study.unassayed_share:.1%} of the drilling was never assayed, and {treated}; see "
            "--unsampled."
        )
    if len(study.holes.no_result):
        count = len(study.holes.no_result.drop_duplicates(INTERVAL))
        notes.append(f"{count:,} sample(s) have no result, and do not count as barren.")
    left_out = unassayed_holes(study.holes) if settings.unassayed_holes == "ignore" else []
    if left_out:
        notes.append(
            f"{len(left_out):,} hole(s) have no assay at all, and are left out, since they may be "
            "awaiting results. If they are barren, use --unassayed-holes background."
        )
    reason = "The hole has no assay at all, and is left out of the estimate."
    return note(*notes) + finding("unassayed", reason, rows=pd.DataFrame({"hole": left_out}))


def _describe_above_range(account: AboveRange) -> Outcome:
    results = f"{account.count:,} result(s) of {account.variable} above {account.limit:,g}"
    if account.estimate is None:
        return note(
            f"{results} stand at their limit, so every grade and metal of {account.variable} is a "
            "lower bound."
        )
    mean = float(f"{account.estimate:.3g}")
    return note(f"{results} were estimated to average {mean:,g}, from a lognormal tail.")


def _describe_top_cuts(all_grades: Sequence[Grades]) -> Outcome:
    notes = [
        f"{grades.title} is cut at {grades.top_cut:g}, which removes {grades.metal_cut:.1%} of its "
        "metal."
        for grades in all_grades
        if grades.top_cut
    ]
    return Outcome(notes=notes)
