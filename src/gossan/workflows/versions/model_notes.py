"""What a job says of a registered model that it applies, whatever its kind."""

from collections.abc import Collection

from gossan.registry.bundle import Bundle
from gossan.workflows.outcome import Outcome, note
from gossan.workflows.versions.destination import ModelCredit


def describe_model_used(credit: ModelCredit, store: str) -> Outcome:
    """Records the exact version, so that a repeat of the job does not take a newer one."""
    return Outcome(
        summary={"model": credit.version, "fit": credit.fit_id},
        chosen={"model": credit.version, "store": store},
    )


def describe_without_data(bundle: Bundle) -> Outcome:
    if not bundle.record.without_data:
        return Outcome()
    return note(
        f"The model was exported without its data. {bundle.kind.without_data} It cannot tell "
        "new ground from that which it was fitted to, so it gives no score for unseen ground."
    )


def describe_seen_holes(seen: Collection[str]) -> Outcome:
    if not seen:
        return Outcome()
    return note(f"{len(seen):,} of these holes were among those that it was fitted to.")
