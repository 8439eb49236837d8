"""The model card: a version's record, to read."""

from collections.abc import Iterable
from typing import Any

from gossan.models.kind import ModelKind
from gossan.registry.record import Record


def setting_text(value: object) -> str:
    """A setting as the command line takes it."""
    if isinstance(value, dict):
        return ",".join(
            f"{name}=({setting_text(item)})" if isinstance(item, dict | list) else f"{name}={item}"
            for name, item in value.items()
            if item is not None
        )
    if isinstance(value, list):
        return ",".join(map(setting_text, value))
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)


def metric_text(value: float) -> str:
    """Scores have three decimals, and amounts such as tonnes have none."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}"


def _range_text(variable: dict[str, Any]) -> str:
    ends = variable["lowest"], variable["highest"]
    return " to ".join(metric_text(end) if abs(end) >= 1000 else f"{end:.4g}" for end in ends)


def model_card(record: Record, kind: ModelKind, label: str | None = None) -> str:
    """Markdown that also reads well in a terminal."""
    fitted = f" to {len(record.groups):,} {kind.takes}" if record.groups else ""
    if record.without_data:
        data = f"This copy was exported without its data. {kind.without_data}"
        no_scores = "None: this copy has not been scored."
    else:
        data = f"This model carries {kind.carries}. Whoever has the model has that data."
        no_scores = "None: there was nothing known to score against."
    ranges = [
        f"{_code(variable['name'])}: {_range_text(variable)}" for variable in record.variables
    ]
    inputs = [f"{_code(name)}: {checksum}" for name, checksum in record.inputs.items()]
    texts = {name: setting_text(value) for name, value in record.settings.items()}
    parts = [
        f"# {_code(label or record.name)}\n\n{kind.purpose} {data}\n",
        f"A {record.kind} model, fitted{fitted} on "
        f"{record.created:%Y-%m-%d at %H:%M} UTC with seed {record.seed}. Fit {record.fit_id}.\n",
        _listing(kind.metrics_title, _scores(record) or [no_scores]),
        _listing("Variables, with their fitted ranges", ranges),
        _listing("Classes", map(_code, record.classes)),
        _listing("Data (SHA-256)", inputs),
        _listing("Settings", (f"{name}: {_code(text)}" for name, text in texts.items() if text)),
        f"## Limits\n\n{kind.limits}\n",
        "Made with " + ", ".join(f"{name} {number}" for name, number in record.libraries.items()),
    ]
    return "\n".join(filter(None, parts)) + ".\n"


def _scores(record: Record) -> list[str]:
    lines = [f"{name}: {metric_text(value)}" for name, value in record.metrics.items()]
    if record.fold_metrics:
        folds = ", ".join(f"{fold['accuracy']:.3f}" for fold in record.fold_metrics)
        lines.append(f"accuracy on each fold of held-out holes: {folds}")
    return lines


def _listing(title: str, items: Iterable[str]) -> str:
    lines = "".join(f"- {item}\n" for item in items)
    return f"## {title}\n\n{lines}" if lines else ""


def _code(text: str) -> str:
    """Users' text, fenced so that it cannot become a link or an image."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
