"""Sixteen float32 values as one numba value, which LLVM keeps in vector registers on any processor.

On matrices as small as the models', a BLAS call costs more than its arithmetic, and
numba's own loops keep their sums in memory. Arrays are C-contiguous float32, addressed by flat
position with no bounds check.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_POSITIONS = ir.VectorType(ir.IntType(32), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


LANES = _Lanes()
SQUARE = types.UniTuple(LANES, WIDTH)


def aligned_zeros(*shape: int) -> np.ndarray:
    """An array whose runs of sixteen values each fill one cache line."""
    size = int(np.prod(shape))
    spare = np.zeros(size + WIDTH, np.float32)
    start = -spare.ctypes.data // spare.itemsize % WIDTH
    return spare[start : start + size].reshape(shape)


def _address(context: Any, builder: Any, kind: Any, array: Any, position: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [position])


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _POSITIONS(None))


def _multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{WIDTH}f32")
    return builder.call(function, [left, right, addend])


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    return LANES(types.float32), lambda context, builder, signature, values: _spread(builder, values[0])


@intrinsic
def load(typing: Any, array: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return LANES(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, position: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.void(array, types.intp, LANES), emit


@intrinsic
def multiply(typing: Any, left: Any, right: Any) -> Any:
    return LANES(LANES, LANES), lambda context, builder, signature, values: builder.fmul(*values)


@intrinsic
def multiply_add(typing: Any, left: Any, right: Any, addend: Any) -> Any:
    """left × right + addend."""
    return LANES(LANES, LANES, LANES), lambda context, builder, _, values: _multiply_add(builder, *values)


@intrinsic
def reciprocal(typing: Any, lanes: Any) -> Any:
    return LANES(LANES), lambda context, builder, _, values: builder.fdiv(_VECTOR([1.0] * WIDTH), values[0])


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, by repeated halving."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, size = values[0], WIDTH
        while size := size // 2:
            half = ir.VectorType(ir.IntType(32), size)
            low, high = (half(list(range(start, start + size))) for start in (0, size))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, part) for part in (low, high)))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(LANES), emit


@intrinsic
def zero_square(typing: Any) -> Any:
    """A 16 × 16 matrix of zeros, as a tuple of its rows."""
    return SQUARE(), lambda context, builder, signature, values: context.get_constant_null(SQUARE)


@intrinsic
def add_outer(typing: Any, square: Any, array: Any, position: Any, lanes: Any) -> Any:
    """The square, plus the outer product of the sixteen values at `position` with `lanes`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows, first = values[0], _address(context, builder, array, values[1], values[2])
        for row in range(WIDTH):
            factor = _spread(builder, builder.load(builder.gep(first, [ir.IntType(32)(row)])))
            summed = _multiply_add(builder, factor, values[3], builder.extract_value(rows, row))
            rows = builder.insert_value(rows, summed, row)
        return rows

    return SQUARE(SQUARE, array, types.intp, LANES), emit
