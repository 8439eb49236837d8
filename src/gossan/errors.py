"""Gossan's errors. Each is also the builtin that a caller would expect to catch."""

# So that inspect.signature does not look up the names that only type checkers import.
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pydantic import ValidationError


class GossanError(Exception):
    """The base of every error that Gossan raises on purpose. Its message names the cause.

    Examples
    --------
    >>> import gossan
    >>> try:
    ...     gossan.read_holes("no-such-folder")
    ... except gossan.GossanError as error:
    ...     print(error)
    There is no file or folder at no-such-folder.
    """


class InputError(GossanError, ValueError):
    """The data cannot be used as it is, or could mean more than one thing.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> try:
    ...     gossan.read_holes(pd.DataFrame({"from": [0], "to": [2], "Cu": [1.5]}))
    ... except gossan.InputError as error:
    ...     print(error)
    samples has no column for hole. ...
    """


class SettingsError(GossanError, ValueError):
    """A setting is impossible, or does not suit the data.

    Examples
    --------
    >>> import gossan
    >>> try:
    ...     gossan.composite("drilling", length=-5)
    ... except gossan.SettingsError as error:
    ...     print(error)
    length: input should be greater than 0.
    """

    @classmethod
    def from_validation(cls, invalid: ValidationError, settings: Iterable[str]) -> Self:
        """The first fault that pydantic found among `settings`."""
        fault = invalid.errors()[0]
        reason, (*outer, inner) = fault["msg"].removeprefix("Value error, "), fault["loc"] or [""]
        if fault["type"] == "extra_forbidden" and not outer:
            reason = f"there is no such setting. The settings are {', '.join(settings)}"
        elif fault["type"] == "extra_forbidden":
            reason = f"there is no such setting as {inner}"
        elif fault["type"] == "missing" and outer:
            reason = f"each needs {inner}"
        place = "".join(f"{name}: " for name in fault["loc"][:1])
        return cls(f"{place}{reason[0].lower()}{reason[1:]}.")


class NotFoundError(GossanError, FileNotFoundError):
    """A named input does not exist."""


class OutputError(GossanError, OSError):
    """A result cannot be written where it was asked for."""


class RegistryError(GossanError, RuntimeError):
    """A store or a stored model cannot be reached, read or trusted.

    Examples
    --------
    >>> import gossan
    >>> try:
    ...     gossan.Registry("empty-store").load("no-such-model")
    ... except gossan.RegistryError as error:
    ...     print("no-such-model" in str(error))
    True
    """


class UnknownModelError(RegistryError, LookupError):
    """The store has no such model, version or alias."""


class ClusterError(GossanError, RuntimeError):
    """A Dask cluster cannot be reached, or could not finish a piece of work."""
