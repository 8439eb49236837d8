"""A condition or formula, from the text that a user wrote."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from simpleeval import InvalidExpression

from gossan.columns.expressions.evaluator import ColumnEvaluator, listed_items
from gossan.columns.expressions.operations import FUNCTIONS, Value
from gossan.errors import SettingsError

MOST_CHARACTERS = 4000
MOST_TERMS = 200
"""Each term costs a pass over the rows, so this bounds both time and memory."""

_KEYWORDS = ("and", "or", "not", "in", "if", "else")
_ELEMENT_KEYWORD = "In"
_SIGNS = {"=": "==", "<>": "!=", "^": "**"}
_TOKEN = re.compile(
    r"""(?P<text>'[^']*'|"[^"]*")
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w))
    | (?P<name>`[^`]+`|\w+)(?P<call>(?=\s*\())?
    | (?P<sign>\*\*|[<>=!]=|<>|[-+*/^<>=(),\[\]])
    | (?P<other>\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Expression:
    """`names` are the columns that it uses, as they were written.

    In `tree` the first is `column_0`, and so on, since a header need not be a name in Python.
    """

    text: str
    names: list[str]
    tree: ast.expr

    @classmethod
    def parse(cls, text: str) -> Expression:
        if len(text) > MOST_CHARACTERS:
            raise SettingsError(f"An expression may have {MOST_CHARACTERS:,} characters at most.")
        tokens = list(_TOKEN.finditer(text))
        names = list(dict.fromkeys(filter(None, map(_column_name, tokens))))
        try:
            source = " ".join(_as_python(token, names) for token in tokens)
            tree = ast.parse(source, mode="eval").body
            _refuse_too_many_terms(tree)
        except SyntaxError, RecursionError, MemoryError:
            raise SettingsError(
                f'"{text}" cannot be read. Put labels in quotes, and headers with spaces in '
                "backticks: `Hole type` == 'DD' and Cu > 0.3."
            ) from None
        except ValueError as error:
            raise SettingsError(f'In "{text}", {error}.') from None
        return cls(text, names, tree)

    @property
    def is_condition(self) -> bool:
        match self.tree:
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return True
            case ast.Call(func=ast.Name(id="blank" | "contains")):
                return True
        return False

    def evaluate(self, columns: Mapping[str, Value], rows: int) -> Value:
        """A value for each row. `columns` has each of `names`."""
        values = {f"column_{index}": columns[name] for index, name in enumerate(self.names)}
        try:
            with np.errstate(all="ignore"):
                result = ColumnEvaluator(values).eval(self.text, self.tree)
        except (ValueError, OverflowError) as error:
            raise SettingsError(f'In "{self.text}", {error}.') from None
        except InvalidExpression, TypeError:
            raise SettingsError(f'In "{self.text}", brackets hold the wrong things.') from None
        return np.array(np.broadcast_to(result, rows))

    def labels_sought(self) -> Iterator[tuple[str, str]]:
        """Each name and label that are tested for being equal, or for not being."""
        for node in ast.walk(self.tree):
            match node:
                case ast.Compare(
                    ast.Name(column), [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [other]
                ):
                    name = self.names[int(column.removeprefix("column_"))]
                    for item in listed_items(other):
                        if isinstance(item, ast.Constant) and isinstance(item.value, str):
                            yield name, item.value

    def written_with(self, headers: Mapping[str, str]) -> str:
        """The text, with these headers in place of its names."""

        def rewritten(token: re.Match[str]) -> str:
            name = _column_name(token)
            return quoted(headers[name]) if name in headers else token[0]

        return _TOKEN.sub(rewritten, self.text)


def quoted(header: str) -> str:
    """A header as an expression must have it."""
    return header if header.isidentifier() and not _is_keyword(header) else f"`{header}`"


def _is_keyword(word: str) -> bool:
    return word.lower() in _KEYWORDS and word != _ELEMENT_KEYWORD


def _column_name(token: re.Match[str]) -> str:
    """Empty if the token is anything else."""
    name = token["name"]
    return "" if not name or _is_keyword(name) or token["call"] is not None else name.strip("`")


def _as_python(token: re.Match[str], names: list[str]) -> str:
    if token["other"]:
        raise ValueError(
            f"{token[0]} cannot be used. Join conditions with 'and' and 'or', close every quote, "
            "and put an unusual header in backticks, as in `Cu %`"
        )
    if token["text"]:
        return repr(token[0][1:-1])
    if token["number"]:
        if not np.isfinite(number := float(token[0])):
            raise ValueError(f"{token[0]} is too large")
        return repr(number)
    if token["sign"]:
        return _SIGNS.get(token[0], token[0])
    if name := _column_name(token):
        return f"column_{names.index(name)}"
    if token[0].lower() not in (*_KEYWORDS, *FUNCTIONS):
        raise ValueError(
            f"{token[0]} is not one of the functions: {', '.join(FUNCTIONS)}. A header with "
            "brackets goes in backticks, as in `Au (g/t)`"
        )
    return token[0].lower()


def _refuse_too_many_terms(tree: ast.expr) -> None:
    """Plain values in a list are looked up together, and so do not count."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    lists = [node.elts for node in nodes if isinstance(node, ast.Tuple | ast.List)]
    listed = sum(isinstance(item, ast.Constant) for items in lists for item in items)
    if len(nodes) - listed > MOST_TERMS:
        raise ValueError(f"there are over {MOST_TERMS} terms")
