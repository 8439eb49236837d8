"""The version of the geological model that a block model was made in."""

from pathlib import Path

from gossan.models.grades.domaining import ModelDomains
from gossan.models.kind import Evidence
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.registering import register


def register_domains(
    study: GradeStudy, name: str, settings: KrigeSettings, fit: Outcome, folder: Path
) -> list[str]:
    """A model that this job built becomes a version of NAME-domains, with no scores of its own."""
    domains, sources = study.domaining.domains, study.chosen_domains.versions
    if not isinstance(domains, ModelDomains) or not hasattr(domains.model, "log_"):
        return sources
    model = domains.model
    labelled = model.log_.intervals.rename(columns={"unit": "prediction"})
    evidence = Evidence(labelled, depth_unit=model.depth_unit_)
    stem = name.removesuffix("-blocks")[:50]
    registration = register(model, f"{stem}-domains", evidence, {}, settings, fit, folder, sources)
    return registration.credit.sources
