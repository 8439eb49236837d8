"""What stands beside every classifier's headline score, so that the score cannot flatter."""

import pandas as pd

from gossan.models.validation import class_scores, classification_scores
from gossan.workflows.outcome import Outcome, warning


def describe_commonest_and_missed(held_out: pd.DataFrame) -> Outcome:
    """The scores of always answering the commonest class, and the classes never found."""
    by_class = class_scores(held_out)
    commonest = by_class.index[0]
    scores = classification_scores(held_out.assign(prediction=commonest))
    never_found = [str(name) for name in by_class.index[by_class["recall"] == 0]]
    described = Outcome(
        notes=[
            f'Always answering "{commonest}" gets accuracy {scores["accuracy"]:.3f}, weighted F1 '
            f"{scores['weighted_f1']:.3f} and macro F1 {scores['macro_f1']:.3f}."
        ],
        metrics={
            f"commonest_class_{name}": scores[name]
            for name in ("accuracy", "weighted_f1", "macro_f1")
        },
        summary={"never_found": never_found},
    )
    if not never_found:
        return described
    return described + warning(
        "never_found",
        f"{len(never_found)} of {len(by_class)} classes are never found: {', '.join(never_found)}.",
    )
