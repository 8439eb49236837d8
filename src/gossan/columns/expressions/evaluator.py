"""simpleeval, narrowed to arithmetic and logic, and made to work on whole columns."""

import ast
from collections.abc import Mapping
from functools import reduce

import numpy as np
from simpleeval import SimpleEval

from gossan.columns.expressions.operations import FUNCTIONS, OPERATORS, Value, both, chosen, either


class ColumnEvaluator(SimpleEval):  # type: ignore[misc]
    """It refuses any syntax that is not in `nodes`: attributes, subscripts, loops and the rest."""

    def __init__(self, columns: Mapping[str, Value]) -> None:
        super().__init__(OPERATORS, FUNCTIONS, dict(columns), allowed_attrs={})
        self.nodes = {
            ast.Name: self._eval_name,
            ast.UnaryOp: self._eval_unaryop,
            ast.BinOp: self._eval_binop,
            ast.Call: self._eval_call,
            ast.Constant: self._constant,
            ast.BoolOp: self._and_or,
            ast.Compare: self._comparison,
            ast.IfExp: self._choice,
        }

    def _constant(self, node: ast.Constant) -> Value:
        # As floats, numbers overflow at once, where Python's integers would grow without limit.
        return np.array([node.value], object if isinstance(node.value, str) else float)

    def _and_or(self, node: ast.BoolOp) -> Value:
        join = both if isinstance(node.op, ast.And) else either
        return reduce(join, map(self._eval, node.values))

    def _comparison(self, node: ast.Compare) -> Value:
        left, result = self._eval(node.left), np.ones(1)
        for operator, other in zip(node.ops, node.comparators, strict=True):
            if isinstance(operator, ast.In | ast.NotIn):
                choices = [self._eval(item) for item in listed_items(other)]
                if any(len(choice) > 1 for choice in choices):
                    raise ValueError("'in' takes a list of values, as in ('DD', 'RC')")
                result = both(result, OPERATORS[type(operator)](left, choices))
            else:
                right = self._eval(other)
                result, left = both(result, OPERATORS[type(operator)](left, right)), right
        return result

    def _choice(self, node: ast.IfExp) -> Value:
        return chosen(*map(self._eval, (node.test, node.body, node.orelse)))


def listed_items(node: ast.expr) -> list[ast.expr]:
    """The items of a list in brackets. Anything else is a list of one."""
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
