"""Sixteen single-precision numbers as one value inside numba kernels.

LLVM maps such a value onto whatever registers the machine has (one of AVX-512, two of AVX2, four
of NEON), so a kernel written with them reads as its formula and needs no luck from the
auto-vectoriser. Arithmetic takes lanes or plain numbers. A comparison gives 1 or 0 in each lane.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from topicgrid.compiling import compiled

WIDTH = 16

intrinsic: Any = extending.intrinsic  # callers do not pass its first argument

# Kernels are handed their memory, so reference counting (an atomic operation for each array in
# each call) is switched off.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
vector_kernel: Any = compiled(**_OPTIONS)  # called from Python
subroutine: Any = njit(**_INNER)  # called from kernels only
vector_inlined: Any = njit(forceinline=True, **_INNER)


def padded(n: int, multiple: int = WIDTH) -> int:
    """The next multiple from n on."""
    return -(-n // multiple) * multiple


def aligned_zeros(*shape: int) -> np.ndarray:
    """A float32 array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory = np.zeros(size + WIDTH, np.float32)
    start = -memory.ctypes.data % (4 * WIDTH) // 4
    return memory[start : start + size].reshape(shape)


_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(_INT, WIDTH)


class _Lanes(types.Type):
    pass


class _Vectors(types.Type):
    """A float32 array, indexed so that each element is WIDTH numbers of its last axis."""

    def __init__(self, ndim: int) -> None:
        self.ndim = ndim
        super().__init__(f"Vectors{ndim}")


_LANES = _Lanes("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


@register_model(_Vectors)
class _VectorsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        strides = types.UniTuple(types.intp, kind.ndim)
        members = [("data", types.CPointer(types.float32)), ("strides", strides)]
        super().__init__(manager, kind, members)


def _shuffle(builder: Any, a: Any, b: Any, order: Any) -> Any:
    return builder.shuffle_vector(a, b, _INTS(list(order)))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, _INT(0))
    return _shuffle(builder, first, first, [0] * WIDTH)


def _lowering(emit: Callable) -> Callable:
    """Code generation for `emit(builder, *lanes)`, with plain numbers spread over all lanes."""
    return lambda context, builder, signature, values: emit(
        builder, *(_as_lanes(context, builder, *pair) for pair in zip(values, signature.args))
    )


def _define_operator(function: Callable, emit: Callable) -> None:
    def result(a: Any, b: Any) -> Any:
        return _LANES if _LANES in (a, b) else None

    type_callable(function)(lambda context: result)
    for kinds in (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes):
        lower_builtin(function, *kinds)(_lowering(emit))


def _arithmetic(name: str) -> Callable:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=("contract",))


def _comparison(symbol: str) -> Callable:
    return lambda builder, a, b: builder.select(
        builder.fcmp_ordered(symbol, a, b), _FLOATS(1.0), _FLOATS(0.0)
    )


for _name, _llvm in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _arithmetic(_llvm))
    _define_operator(getattr(operator, f"i{_name}"), _arithmetic(_llvm))
_define_operator(operator.lt, _comparison("<"))
_define_operator(operator.gt, _comparison(">"))


def _address(context: Any, builder: Any, signature: Any, values: Any, step: int = 0) -> Any:
    """Where `view[index]` lies, `step` further along its last index. Indices left out are 0."""
    view = cgutils.create_struct_proxy(signature.args[0])(context, builder, value=values[0])
    kind, index = signature.args[1], values[1]
    many = isinstance(kind, types.BaseTuple)
    pairs = list(zip(cgutils.unpack_tuple(builder, index), kind)) if many else [(index, kind)]
    positions = [context.cast(builder, *pair, types.intp) for pair in pairs]
    positions[-1] = builder.add(positions[-1], cgutils.intp_t(step))
    pointer = builder.bitcast(view.data, cgutils.voidptr_t)
    for position, stride in zip(positions, cgutils.unpack_tuple(builder, view.strides)):
        pointer = builder.gep(pointer, [builder.mul(position, stride)])
    return builder.bitcast(pointer, _FLOATS.as_pointer())


@type_callable(operator.getitem)
def _type_load(context: Any) -> Callable:
    return lambda view, index: _LANES if isinstance(view, _Vectors) else None


@type_callable(operator.setitem)
def _type_store(context: Any) -> Callable:
    return lambda view, index, value: types.none if isinstance(view, _Vectors) else None


@lower_builtin(operator.getitem, _Vectors, types.Any)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=4, typ=_FLOATS)


@lower_builtin(operator.setitem, _Vectors, types.Any, types.Any)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value = _as_lanes(context, builder, values[2], signature.args[2])
    builder.store(value, _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@intrinsic
def vectors(typing: Any, array: Any) -> Any:
    """A view in which `[i, c]` is `array[i, 16c : 16c + 16]`, and `[i]` is `[i, 0]`. Unchecked."""
    if array.dtype != types.float32 or array.layout != "C":
        return None
    kind = _Vectors(array.ndim)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = context.make_array(array)(context, builder, values[0])
        view = cgutils.create_struct_proxy(kind)(context, builder)
        view.data = source.data
        strides = builder.insert_value(source.strides, cgutils.intp_t(4 * WIDTH), array.ndim - 1)
        view.strides = strides
        return view._getvalue()

    return kind(array), emit


@intrinsic
def prefetch(typing: Any, view: Any, index: Any) -> Any:
    """Start to bring `view[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = _address(context, builder, signature, values)
        kind = ir.FunctionType(ir.VoidType(), [place.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, _INT(0), _INT(3), _INT(1)])
        return context.get_dummy_value()

    return types.none(view, index), emit


@intrinsic
def transpose(typing: Any, view: Any, index: Any) -> Any:
    """Transpose, in place, the square of WIDTH vectors that starts at `view[index]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        places = [_address(context, builder, signature, values, i) for i in range(WIDTH)]
        rows = [builder.load(place, align=4, typ=_FLOATS) for place in places]
        half = WIDTH // 2
        zipped = [i // 2 + i % 2 * WIDTH for i in range(2 * WIDTH)]
        for _ in range(WIDTH.bit_length() - 1):
            rows = [
                _shuffle(builder, rows[i], rows[i + half], order)
                for i in range(half)
                for order in (zipped[:WIDTH], zipped[WIDTH:])
            ]
        for row, place in zip(rows, places):
            builder.store(row, place, align=4)
        return context.get_dummy_value()

    return types.none(view, index), emit


@intrinsic
def splat(typing: Any, x: Any) -> Any:
    """One number in every lane."""
    return _LANES(x), _lowering(lambda builder, lanes: lanes)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """0, 1, ..., 15."""
    return _LANES(), _lowering(lambda builder: _FLOATS([float(i) for i in range(WIDTH)]))


@intrinsic
def lane(typing: Any, x: Any, index: Any) -> Any:
    """The number in one lane."""
    return types.float32(x, index), lambda _, builder, __, values: builder.extract_element(*values)


@intrinsic
def where(typing: Any, condition: Any, a: Any, b: Any) -> Any:
    def emit(builder: Any, condition: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered("!=", condition, _FLOATS(0.0)), a, b)

    return _LANES(condition, a, b), _lowering(emit)


@intrinsic
def total(typing: Any, x: Any) -> Any:
    """The sum of the lanes, added in the same order on every machine."""

    def emit(builder: Any, x: Any) -> Any:
        for half in 8, 4, 2, 1:
            x = builder.fadd(x, _shuffle(builder, x, x, [i ^ half for i in range(WIDTH)]))
        return builder.extract_element(x, _INT(0))

    return types.float32(x), _lowering(emit)


@intrinsic
def four_totals(typing: Any, four: Any) -> Any:
    """The `total` of each of four values, in half the steps."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def pick(a: Any, b: Any, order: list[int]) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(order))(order))

        def fold(a: Any, b: Any, order: list[int], gap: int) -> Any:
            return builder.fadd(pick(a, b, order), pick(a, b, [i + gap for i in order]))

        a, b, c, d = (fold(x, x, [*range(8)], 8) for x in cgutils.unpack_tuple(builder, values[0]))
        left, right = (fold(*pair, [0, 1, 2, 3, 8, 9, 10, 11], 4) for pair in ((a, c), (b, d)))
        pairs = fold(left, right, [0, 1, 8, 9, 4, 5, 12, 13], 2)
        sums = fold(pairs, pairs, [0, 2, 4, 6], 1)
        totals = [builder.extract_element(sums, _INT(i)) for i in range(4)]
        return context.make_tuple(builder, signature.return_type, totals)

    return types.UniTuple(types.float32, 4)(four), emit


@intrinsic
def sqrt(typing: Any, x: Any) -> Any:
    def emit(builder: Any, x: Any) -> Any:
        kind, name = ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.sqrt.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [x])

    return _LANES(x), _lowering(emit)


@intrinsic
def _from_bits(typing: Any, x: Any) -> Any:
    """The floats whose bit patterns are x, truncated to integers."""
    return _LANES(x), _lowering(lambda b, x: b.bitcast(b.fptosi(x, _INTS), _FLOATS))


@intrinsic
def _binary_exponent(typing: Any, x: Any) -> Any:
    """The floor of log₂ x, for positive x."""

    def emit(builder: Any, x: Any) -> Any:
        biased = builder.lshr(builder.bitcast(x, _INTS), _INTS(23))
        return builder.sitofp(builder.sub(biased, _INTS(127)), _FLOATS)

    return _LANES(x), _lowering(emit)


@vector_inlined
def maximum(a: Any, b: Any) -> Any:
    return where(a > b, a, b)


@vector_inlined
def minimum(a: Any, b: Any) -> Any:
    return where(a < b, a, b)


@vector_inlined
def absolute(x: Any) -> Any:
    return maximum(x, 0 - x)


@vector_inlined
def _power_of_two(n: Any) -> Any:
    return _from_bits((n + 127) * 2.0**23)


@vector_inlined
def exp(x: Any) -> Any:
    """eˣ = 2ⁿ eʳ for x up to 88. Anything under -80 counts as -80, which avoids subnormals."""
    x = maximum(x, -80)
    rounder = 1.5 * 2.0**23  # leaves no bits for a fraction
    n = (x * (1 / math.log(2)) + rounder) - rounder
    r = x - n * 0.693359375 - n * (math.log(2) - 0.693359375)  # the first product is exact
    series = 1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))
    return (1 + r * (1 + r * (1 / 2 + r * series))) * _power_of_two(n)


@vector_inlined
def log(x: Any) -> Any:
    """ln x = n ln 2 + 2 artanh((m - 1) / (m + 1)), with x = 2ⁿ m and m near 1. For positive x."""
    n = _binary_exponent(x * math.sqrt(2))
    m = x * _power_of_two(0 - n)
    s = (m - 1) / (m + 1)
    z = s * s
    return n * math.log(2) + s * (2 + z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9)))))


@vector_inlined
def add_four(sums: Any, x: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """sums + x (a, b, c, d). Four running sums share each load of x and hide the adder's delay."""
    return sums[0] + x * a, sums[1] + x * b, sums[2] + x * c, sums[3] + x * d


@vector_inlined
def four_zeros() -> Any:
    return splat(0), splat(0), splat(0), splat(0)


@vector_inlined
def _four_places(start: Any) -> Any:
    """Unsigned, so that numba does not test them for being negative."""
    i = np.uint64(start)
    return i, i + np.uint64(1), i + np.uint64(2), i + np.uint64(3)


@vector_inlined
def get_four(array: np.ndarray, start: Any) -> Any:
    a, b, c, d = _four_places(start)
    return array[a], array[b], array[c], array[d]


@vector_inlined
def set_four(array: np.ndarray, start: Any, values: Any) -> None:
    a, b, c, d = _four_places(start)
    array[a], array[b], array[c], array[d] = values
