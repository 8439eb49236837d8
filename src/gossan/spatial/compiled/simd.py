"""Eight numbers at a time, for compiled loops.

A `Lanes` value is eight floats in one vector register. It takes + - * /, comparisons and the
functions here, and mixes with plain numbers, so a loop over it reads like one over floats. LLVM
turns it into whatever the processor has: AVX-512, AVX2 or NEON.

numba caches a loop by the date of its own file, so after changing this one, clear `__pycache__`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from gossan.arrays import Floats
from gossan.compiled import compiled, inlined

WIDTH = 8

Lanes = Any
"""Exists only in compiled code."""

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)
_BOOLEANS = ir.VectorType(ir.IntType(1), WIDTH)


class VectorType(types.Type):  # type: ignore[misc]
    pass


_lanes, _mask = VectorType("Lanes"), VectorType("LaneMask")
register_model(VectorType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, _FLOATS if kind == _lanes else _BOOLEANS
    )
)


def _instruction(result: Any, emit: Callable[..., Any], *kinds: Any) -> Any:
    """A function for compiled code: `emit` builds it from arguments converted to `kinds`."""

    def convert(context: Any, builder: Any, value: Any, given: Any, kind: Any) -> Any:
        if kind is types.Array:
            return context.make_array(given)(context, builder, value).data
        if kind == _lanes and given != _lanes:
            scalar = context.cast(builder, value, given, types.float64)
            first = builder.insert_element(_FLOATS(None), scalar, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
        return context.cast(builder, value, given, kind)

    def typed(*given: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            parts = zip(values, signature.args, kinds, strict=True)
            return emit(builder, *(convert(context, builder, *part) for part in parts))

        return result(*given), generate

    # numba reads the number of arguments from the signature.
    by_argument_count = {
        1: lambda _, a: typed(a),
        2: lambda _, a, b: typed(a, b),
        3: lambda _, a, b, c: typed(a, b, c),
        6: lambda _, a, b, c, d, e, f: typed(a, b, c, d, e, f),
    }
    return intrinsic(by_argument_count[len(kinds)])


def _llvm_function(name: str, result: Any = _FLOATS) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return emit


def _address(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _FLOATS.as_pointer())


def _store(builder: Any, data: Any, at: Any, values: Any) -> None:
    builder.store(values, _address(builder, data, at), align=8)


def _add_four_at(builder: Any, data: Any, places: Any, *values: Any) -> None:
    def shuffle(first: Any, second: Any, order: list[int]) -> Any:
        return builder.shuffle_vector(
            first, second, ir.VectorType(ir.IntType(32), len(order))(order)
        )

    interleaved = [lane + WIDTH * side for lane in range(WIDTH) for side in (0, 1)]
    front, back = (
        shuffle(values[0], values[1], interleaved),
        shuffle(values[2], values[3], interleaved),
    )
    places = builder.fptosi(places, ir.VectorType(ir.IntType(32), WIDTH))
    for lane in range(WIDTH):
        four = shuffle(
            front, back, [2 * (lane + WIDTH * side) + k for side in (0, 1) for k in (0, 1)]
        )
        cell = builder.gep(data, [builder.extract_element(places, ir.IntType(32)(lane))])
        cell = builder.bitcast(cell, four.type.as_pointer())
        builder.store(builder.fadd(builder.load(cell, align=8), four), cell, align=8)


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64))


def _two_to_the(builder: Any, power: Any) -> Any:
    # Adding 2**52 leaves a whole number in the low bits, which then shift into the exponent.
    biased = builder.bitcast(builder.fadd(power, _FLOATS([2.0**52 + 1023] * WIDTH)), _INTEGERS)
    return builder.bitcast(builder.shl(biased, _INTEGERS([52] * WIDTH)), _FLOATS)


def _select_by(sign: str) -> Any:
    return _instruction(
        _lanes, lambda b, x, y: b.select(b.fcmp_ordered(sign, x, y), x, y), _lanes, _lanes
    )


_ARRAY_AND_INDEX = types.Array, types.intp

broadcast = _instruction(_lanes, lambda _, values: values, _lanes)
"""One number in every lane."""
load = _instruction(
    _lanes, lambda b, data, at: b.load(_address(b, data, at), align=8), *_ARRAY_AND_INDEX
)
"""`load(array, at)`: eight floats from a contiguous array, by flat index. Nothing is checked."""
store = _instruction(types.none, _store, *_ARRAY_AND_INDEX, _lanes)
add_four_at = _instruction(types.none, _add_four_at, types.Array, *[_lanes] * 5)
"""`add_four_at(array, places, a, b, c, d)`: add each lane's four numbers from its flat index on."""
where = _instruction(_lanes, lambda b, *values: b.select(*values), _mask, _lanes, _lanes)
least, greatest = _select_by("<"), _select_by(">")
sqrt = _instruction(_lanes, _llvm_function(f"llvm.sqrt.v{WIDTH}f64"), _lanes)
floor = _instruction(_lanes, _llvm_function(f"llvm.floor.v{WIDTH}f64"), _lanes)
magnitude = _instruction(_lanes, _llvm_function(f"llvm.fabs.v{WIDTH}f64"), _lanes)
bits = _instruction(types.int64, _bits, _mask)
"""A comparison's eight results, as the low bits of a number."""
count = _instruction(types.int64, lambda b, mask: b.ctpop(_bits(b, mask)), _mask)
lowest_bit = _instruction(types.int64, lambda b, n: b.cttz(n, ir.IntType(1)(0)), types.int64)
_power_of_two = _instruction(_lanes, _two_to_the, _lanes)


def _define_operator(symbol: Any, result: Any, kind: Any, emit: Callable[..., Any]) -> None:
    apply = _instruction(result, emit, kind, kind)
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if kind in (a, b) else None)


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _symbol in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        # "contract" lets a product and a sum fuse, and allows no other change to the arithmetic.
        _define_operator(
            _symbol,
            _lanes,
            _lanes,
            lambda b, x, y, op=_code: getattr(b, op)(x, y, flags=["contract"]),
        )
for _symbol, _code in {
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}.items():
    _define_operator(_symbol, _mask, _lanes, lambda b, x, y, sign=_code: b.fcmp_ordered(sign, x, y))
_define_operator(operator.and_, _mask, _mask, lambda b, x, y: b.and_(x, y))

_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_SINE_SERIES = tuple(
    (-1) ** n * (2 * math.pi) ** (2 * n + 1) / math.factorial(2 * n + 1) for n in range(6, -1, -1)
)


@inlined
def exp(x: Lanes) -> Lanes:
    """e to the x, for x up to 0, to within 2e-14. Below -80 it stays at e to the -80."""
    x = greatest(x, -80.0)
    power = floor(x * (1 / math.log(2)) + 0.5)
    remainder = x - power * math.log(2)
    series = broadcast(_EXP_SERIES[0])
    for term in _EXP_SERIES[1:]:
        series = series * remainder + term
    return series * _power_of_two(power)


@inlined
def cos_turns(turns: Lanes) -> Lanes:
    """The cosine of an angle in whole turns, to within 1e-9."""
    quarter = 0.25 - magnitude(turns - floor(turns + 0.5))
    series = broadcast(_SINE_SERIES[0])
    for term in _SINE_SERIES[1:]:
        series = series * (quarter * quarter) + term
    return series * quarter


@compiled
def workspace(size: int) -> Floats:
    """Zeros that start on a cache line, so that no load straddles two."""
    space = np.zeros(size + WIDTH)
    start = np.int64(WIDTH - 1) - np.int64((space.ctypes.data - 1) % 64 // 8)
    return space[start : start + size]
