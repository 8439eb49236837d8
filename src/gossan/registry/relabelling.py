"""A copy of a version whose classes have other names and colours."""

import re
import uuid
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from gossan.columns.cells import as_text
from gossan.columns.labels import code_key, names_no_rock
from gossan.errors import SettingsError
from gossan.models.kind import colours_of
from gossan.registry.bundle import Bundle, fold_metrics

LONGEST_NAME = 80


def relabelled(
    bundle: Bundle, names: Mapping[object, object], colours: Mapping[object, str]
) -> Bundle:
    """`names` is `{old: new}`. The keys of `colours` are new names, or old ones."""
    if not (names or colours):
        raise SettingsError("There is nothing to change. Give --rename or --colour.")
    classes = bundle.record.classes
    new_names = _new_names(names, classes)
    model, evidence = bundle.kind.renamed(bundle.model, bundle.evidence, new_names)
    _refuse_names_of_other_codes(model, set(new_names.values()) - set(classes))
    chosen = {}
    for name, colour in colours.items():
        meant = _class_meant(name, [*model.class_names_, *classes])
        chosen[meant if meant in model.class_names_ else new_names[meant]] = _checked_colour(colour)
    model.colours_ = colours_of(model) | chosen
    model.fit_id_ = uuid.uuid4().hex
    changes = {
        "fit_id": model.fit_id_,
        "created": datetime.now(UTC).replace(microsecond=0),
        "classes": list(model.class_names_),
        "settings": bundle.record.settings | {"relabelled_from": bundle.label},
        "metrics": evidence.metrics,
        "fold_metrics": fold_metrics(evidence),
    }
    # The figures show the old names, so they are left behind.
    record = bundle.record.model_copy(update=changes)
    return Bundle.sealed(record, bundle.kind.dump(model), evidence, {})


def _new_names(names: Mapping[object, object], classes: Sequence[str]) -> dict[str, str]:
    """Names that differ only in case or spaces are one name, as they are wherever logs are read."""
    given = {_class_meant(old, classes): _checked_name(new) for old, new in names.items()}
    spellings = {code_key(name): name for name in classes if name not in given}
    given = {old: spellings.setdefault(code_key(new), new) for old, new in given.items()}
    return {old: new for old, new in given.items() if old != new}


def _refuse_names_of_other_codes(model: Any, names: Collection[str]) -> None:
    """New logs may use a class's name, so it must not be a code that stands for something else."""
    meanings = {code_key(code): label for code, label in (model.merge or {}).items()}
    for name in names:
        if code_key(meanings.get(code_key(name), name)) != code_key(name):
            raise SettingsError(
                f"'{name}' is a logged code that this model reads as another class, or as none. "
                "Choose another name."
            )


def _class_meant(name: object, classes: Sequence[str]) -> str:
    text = as_text(name)
    for known in [*(one for one in classes if one == text), *classes]:
        if code_key(known) == code_key(text):
            return known
    listed = ", ".join(f"'{known}'" for known in dict.fromkeys(classes)) or "none"
    raise SettingsError(f"There is no class '{text}'. The classes are {listed}.")


def _checked_name(name: object) -> str:
    text = " ".join(as_text(name).split())
    if not text.isprintable() or not 0 < len(text) <= LONGEST_NAME:
        raise SettingsError(f"A class's name has 1 to {LONGEST_NAME} printable characters.")
    if names_no_rock(text):
        raise SettingsError(f"'{text}' cannot name a class: in a log, it means that there is none.")
    return text


def _checked_colour(colour: str) -> str:
    digits = re.fullmatch(r"#?([0-9a-f]{6})", str(colour).strip().lower())
    if digits is None:
        raise SettingsError(f"'{colour}' is not a colour. Write it as #rrggbb, such as #d55e00.")
    return f"#{digits[1]}"
