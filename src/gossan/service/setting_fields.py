"""How a setting is presented, both as an option of the command and as a field of a form."""

from typing import Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from gossan.workflows.settings import Shown, choices_of


def choices(field: FieldInfo) -> list[str]:
    """The fixed words that it takes, each once."""
    return list(dict.fromkeys(choices_of(field.annotation)))


def is_single_choice(field: FieldInfo) -> bool:
    """Whether its value can be one of those words, and need not be a list or table of them."""
    is_union = get_origin(field.annotation) is Union
    members = get_args(field.annotation) if is_union else [field.annotation]
    return any(get_origin(member) is Literal for member in members)


def placeholder(field: FieldInfo) -> str:
    """What stands for its value, such as `ROLE=HEADER`; or nothing."""
    return next((mark.text for mark in field.metadata if isinstance(mark, Shown)), "")
