"""scikit-learn's protocol for an estimator's settings.

Inheriting from `BaseEstimator` would make every job that kriges import scikit-learn, which takes
most of a second.
"""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self

from gossan.errors import SettingsError
from gossan.spatial.estimation.search import Search
from gossan.spatial.requirements import one_of


@dataclass
class Parameters:
    """A base for dataclasses, whose fields `clone` and `GridSearchCV` can then read and set."""

    def __post_init__(self) -> None:
        self._check_settings()

    def _check_settings(self) -> None:
        raise NotImplementedError

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. `deep` adds their parts, such as `search__max_samples`."""
        settings = _fields_of(self)
        if deep:
            for name, setting in _fields_of(self).items():
                parts = _fields_of(_with_default(name, setting))
                settings |= {f"{name}__{part}": value for part, value in parts.items()}
        return settings

    def set_params(self, **changes: Any) -> Self:
        """Change settings, by the names that `get_params` gives. Then call `fit` again."""
        settings = _fields_of(self)
        changed_parts: dict[str, dict[str, Any]] = {}
        for path, value in changes.items():
            name, _, part = path.partition("__")
            one_of(settings).check(setting=name)
            if part:
                changed_parts.setdefault(name, {})[part] = value
            else:
                settings[name] = value
        for name, parts in changed_parts.items():
            setting = _with_default(name, settings[name])
            if unknown := parts.keys() - _fields_of(setting).keys():
                raise SettingsError(f"{name}={setting} has no part {min(unknown)} to set.")
            settings[name] = replace(setting, **parts)
        # Making a copy checks the new settings before any is taken.
        replace(self, **settings)
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True))


def _fields_of(value: Any) -> dict[str, Any]:
    if not is_dataclass(value):
        return {}
    return {field.name: getattr(value, field.name) for field in fields(value) if field.init}


def _with_default(name: str, setting: Any) -> Any:
    return Search() if name == "search" and setting is None else setting
