"""Two or more versions side by side: what differs, and whether one is better."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from gossan.columns.labels import spelling_key
from gossan.errors import InputError, SettingsError
from gossan.models.kind import Evidence
from gossan.models.paired_comparison import PairedComparison, compare_pair
from gossan.models.validation import class_scores
from gossan.registry.bundle import Bundle
from gossan.registry.card import metric_text, setting_text
from gossan.registry.inputs import Data, opened, with_aliases
from gossan.spatial.maps.survey import Survey

if TYPE_CHECKING:
    from gossan.models.grades.block_changes import BlockChanges

type Contest = PairedComparison | BlockChanges

LONG_LIST = 5
"""Where versions share this many items of a setting, those are counted and not listed."""


@dataclass(frozen=True, repr=False)
class Comparison:
    """Each frame has a column per version.

    `differences` has only the settings, input files and libraries that differ. `contests` sets each
    later version against the first. `left_out` are the holes of the new data that a version had
    been fitted to.
    """

    compared_by: str
    differences: pd.DataFrame
    metrics: pd.DataFrame
    class_scores: pd.DataFrame
    contests: list[Contest]
    left_out: list[str]

    @property
    def verdicts(self) -> list[str]:
        return [line for pair in self.contests for line in pair.verdict]

    @property
    def table(self) -> str:
        """The differences and the metrics, for a terminal."""
        metrics = self.metrics.map(metric_text, na_action="ignore")
        table = pd.concat([self.differences, metrics]).fillna("")
        return str(table.to_string()) if len(table) else ""

    def __repr__(self) -> str:
        return "\n".join([self.table, *self.verdicts]).strip("\n")


@dataclass(frozen=True)
class _Side:
    """One version of a pair, and its evidence: from its fit, or else from new data."""

    bundle: Bundle
    evidence: Evidence
    is_on_new_data: bool


def _compare_predictions(first: _Side, second: _Side, cutoff: float | str | None) -> Contest:
    if cutoff is not None:
        raise SettingsError("--cutoff needs block models, from `krige`.")
    labels = first.bundle.label, second.bundle.label
    return compare_pair(labels[0], first.evidence, labels[1], second.evidence, first.is_on_new_data)


def _compare_tonnes(first: _Side, second: _Side, cutoff: float | str | None) -> Contest:
    # As with the kinds, what is slow to import waits until a model needs it.
    from gossan.models.grades.block_changes import compare_blocks

    old, new = first.bundle, second.bundle
    return compare_blocks(old.label, old.model, new.label, new.model, cutoff)


# By a kind's `compared_by`. How each is reported is listed in `workflows.versions.compare`.
_COMPARERS: dict[str, Callable[[_Side, _Side, float | str | None], Contest]] = {
    "predictions": _compare_predictions,
    "tonnes and grades": _compare_tonnes,
}


def compare(
    bundles: Sequence[Bundle],
    on: Data | None,
    alias: Mapping[str, str],
    cutoff: float | str | None = None,
) -> Comparison:
    labels = [bundle.label for bundle in bundles]
    has_repeats = len(set(labels)) < len(labels)
    if len(labels) < 2 or has_repeats:
        raise SettingsError(f"Name two or more different versions, not {' and '.join(labels)}.")
    _refuse_unlike_kinds(bundles)
    left_out: list[str] = []
    if on is None:
        evidence = [bundle.evidence for bundle in bundles]
    else:
        on, left_out = _without_fitted_holes(on, bundles)
        evidence = [
            bundle.kind.examine(
                bundle.model, with_aliases(opened(on, bundle), bundle, alias), bundle.evidence
            )
            for bundle in bundles
        ]
    named: dict[str, Evidence] = dict(zip(labels, evidence, strict=True))
    scores = {
        label: class_scores(scored.held_out)
        for label, scored in named.items()
        if scored.held_out is not None
    }
    first, *later = (_Side(bundle, named[bundle.label], on is not None) for bundle in bundles)
    compare_sides = _COMPARERS[first.bundle.kind.compared_by]
    return Comparison(
        compared_by=first.bundle.kind.compared_by,
        differences=_differences(bundles),
        metrics=pd.DataFrame(
            {label: scored.metrics for label, scored in named.items()}, dtype=float
        ),
        class_scores=pd.concat(scores, axis=1) if scores else pd.DataFrame(),
        contests=[compare_sides(first, side, cutoff) for side in later],
        left_out=left_out,
    )


def _refuse_unlike_kinds(bundles: Sequence[Bundle]) -> None:
    first = bundles[0]
    for other in bundles[1:]:
        if other.kind.compared_by != first.kind.compared_by:
            raise SettingsError(
                f"{first.label} is a {first.kind.name} model, which is compared by its "
                f"{first.kind.compared_by}, and {other.label} is a {other.kind.name} model, which "
                f"is compared by its {other.kind.compared_by}. Name versions of one kind."
            )


def _without_fitted_holes(data: Data, bundles: Sequence[Bundle]) -> tuple[Data, list[str]]:
    if isinstance(data, Survey):
        return data, []
    for bundle in bundles:
        if bundle.record.without_data:
            raise SettingsError(
                f"{bundle.label} was exported without its data, so the holes that it was fitted to "
                "cannot be left out of --on. Compare the version that it was exported from."
            )
    fitted = {spelling_key(name) for bundle in bundles for name in bundle.record.groups}
    seen = [name for name in data.names if spelling_key(name) in fitted]
    if seen == data.names:
        raise InputError(
            "Every hole of the data given with --on was used to fit one of these versions, so none "
            "is left to score them on."
        )
    return data.without(seen), seen


def _differences(bundles: Sequence[Bundle]) -> pd.DataFrame:
    facts = pd.DataFrame({bundle.label: _facts(bundle, bundles) for bundle in bundles}).fillna("")
    return facts[facts.nunique(axis=1) > 1]


def _facts(bundle: Bundle, compared: Sequence[Bundle]) -> dict[str, str]:
    record = bundle.record
    facts = {"kind": record.kind}
    # Each refit takes its names from another version, which says nothing of how they differ.
    settings = {name: value for name, value in record.settings.items() if name != "names_from"}
    for name, value in settings.items():
        all_values = [other.record.settings.get(name) for other in compared]
        is_a_sequence = name == "order"
        text = setting_text(value) if is_a_sequence else _short_setting_text(value, all_values)
        facts[name] = text
    facts["holes fitted"] = str(len(record.groups))
    facts |= {f"file {name}": checksum[:12] for name, checksum in record.inputs.items()}
    return facts | {f"library {name}": number for name, number in record.libraries.items()}


def _short_setting_text(value: Any, all_values: Sequence[Any]) -> str:
    """A setting's text. Of a long list, only the items that set this version apart."""
    if not all(isinstance(other, list) for other in all_values):
        return setting_text(value)
    shared = [item for item in value if all(item in other for other in all_values)]
    if len(shared) < LONG_LIST:
        return setting_text(sorted(value, key=str))
    extra = sorted((item for item in value if item not in shared), key=str)
    return f"{len(shared)} shared + {setting_text(extra)}" if extra else f"{len(shared)} shared"
