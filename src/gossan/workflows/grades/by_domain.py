"""Settings that are given for one variable, or for one domain."""

from collections.abc import Collection, Iterable, Mapping

from gossan.columns.assays import find_variable
from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError


def by_variable[Value](setting: Mapping[str, Value], variables: list[str]) -> dict[str, Value]:
    """A setting such as Cu=5, under the variables' full headers, such as Cu_pct."""
    return {find_variable(name, variables): value for name, value in setting.items()}


def split_by_domain[Value](
    setting: Mapping[str, Value], variables: list[str]
) -> dict[str, dict[str, Value]]:
    """A setting such as Cu=5,Oxide:Cu=2, by domain and then header. "" stands for every domain."""
    found: dict[str, dict[str, Value]] = {}
    for key, value in setting.items():
        domain, _, name = ("", "", key) if key in variables else key.rpartition(":")
        found.setdefault(domain.strip(), {})[find_variable(name.strip(), variables)] = value
    return found


def for_domain[Value](setting: Mapping[str, Value], domain: str) -> Value | None:
    by_key = {spelling_key(name): value for name, value in setting.items()}
    return by_key.get(spelling_key(domain))


def refuse_unknown_domains(option: str, named: Iterable[str], domains: Collection[str]) -> None:
    for name in filter(None, named):
        if spelling_key(name) not in map(spelling_key, domains):
            raise SettingsError(
                f"--{option} names {name}, which is no domain. Found: {', '.join(domains)}."
            )
