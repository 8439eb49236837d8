"""The model card: a version's record, to read."""

from collections.abc import Iterable

from gossan.models.kind import ModelKind
from gossan.registry.record import Record


def setting_text(value: object) -> str:
    """A setting as the command line takes it."""
    if isinstance(value, dict):
        return ",".join(f"{name}={said}" for name, said in value.items())
    if isinstance(value, list):
        return ",".join(map(setting_text, value))
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def model_card(record: Record, kind: ModelKind, label: str | None = None) -> str:
    """Markdown that also reads well in a terminal."""
    folds = ", ".join(f"{fold['accuracy']:.3f}" for fold in record.fold_metrics)
    fitted = f" to {len(record.groups):,} {kind.takes}" if record.groups else ""
    if record.without_data:
        data = f"This copy was exported without its data. {kind.without_data}"
        no_scores = "None: this copy has not been scored."
    else:
        data = f"This model carries {kind.carries}. Whoever has the model has that data."
        no_scores = "None: there was nothing known to score against."
    parts = [
        f"# {_code(label or record.name)}\n\n{kind.purpose} {data}\n",
        f"A {record.kind} model, fitted{fitted} on "
        f"{record.created:%Y-%m-%d at %H:%M} UTC with seed {record.seed}. Fit {record.fit_id}.\n",
        _listing(
            "Scores",
            [f"{name}: {value:.3f}" for name, value in record.metrics.items()]
            + [f"accuracy on each fold of held-out holes: {folds}"] * bool(folds)
            or [no_scores],
        ),
        _listing(
            "Variables, with their fitted ranges",
            (
                f"{_code(v['name'])}: {v['lowest']:.4g} to {v['highest']:.4g}"
                for v in record.variables
            ),
        ),
        _listing("Classes", map(_code, record.classes)),
        _listing(
            "Data (SHA-256)", (f"{_code(n)}: {digest}" for n, digest in record.inputs.items())
        ),
        _listing(
            "Settings",
            (f"{n}: {_code(t)}" for n, v in record.settings.items() if (t := setting_text(v))),
        ),
        f"## Limits\n\n{kind.limits}\n",
        "Made with " + ", ".join(f"{name} {number}" for name, number in record.libraries.items()),
    ]
    return "\n".join(filter(None, parts)) + ".\n"


def _listing(title: str, items: Iterable[str]) -> str:
    lines = "".join(f"- {item}\n" for item in items)
    return lines and f"## {title}\n\n{lines}"


def _code(text: str) -> str:
    """Users' text, fenced so that it cannot become a link or an image."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
