"""Sixteen floats as one value inside numba code.

numba's loop vectoriser cannot keep a block of sums in registers across two nested loops; written with `Lanes`,
a kernel can. LLVM maps the type onto whatever vector width the processor has.

numba's cache watches only the file of the cached function: after a change here, touch the files that import this.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from explorer.arrays import Floats

WIDTH = 16
_LINE_BYTES = 64
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, WIDTH)


def aligned_rows(rows: int, dims: int) -> Floats:
    """Zeros, with each row padded to whole `Lanes` and starting on a cache line."""
    width = -(-dims // WIDTH) * WIDTH
    spare = np.zeros(rows * width + WIDTH, np.float32)
    start = -spare.ctypes.data % _LINE_BYTES // spare.itemsize
    return spare[start : start + rows * width].reshape(rows, width)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


Lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any = _VECTOR) -> Any:
    """A pointer to `array[row, column]`, from the first three arguments."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, signature.args[0], array, index)
    return builder.bitcast(pointer, kind.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments, **options)


@intrinsic
def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return Lanes(array, row, column), emit


@intrinsic
def load_int8(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, ir.VectorType(ir.IntType(8), WIDTH))
        return builder.sitofp(builder.load(address, align=1), _VECTOR)

    return Lanes(array, row, column), emit


@intrinsic
def store(typing: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)

    return types.void(array, row, column, value), emit


@intrinsic
def prefetch(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        for_writing, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, for_writing, keep_close, is_data])

    return types.void(array, row, column), emit


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = context.cast(builder, arguments[0], signature.args[0], types.float32)
        first = builder.insert_element(_VECTOR(None), value, _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, WIDTH)(None))

    return Lanes(number), emit


@intrinsic
def total(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{WIDTH}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(-0.0), arguments[0]], fastmath=("reassoc",))

    return types.float32(value), emit


def _lanewise(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        return Lanes(left, right), lambda context, builder, signature, arguments: instruction(builder, *arguments)

    return apply


def _define(instruction: str, *operators: Callable[..., Any]) -> None:
    # "contract" lets a product and a sum fuse into one instruction.
    apply = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right, flags=("contract",)))

    def implementation(left, right):  # type: ignore[no-untyped-def]  # numba wants it to match the lambda below
        return (lambda left, right: apply(left, right)) if left == right == Lanes else None

    for function in operators:
        overload(function)(implementation)


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
smaller = _lanewise(lambda builder, left, right: builder.select(builder.fcmp_ordered("<", left, right), left, right))
larger = _lanewise(lambda builder, left, right: builder.select(builder.fcmp_ordered(">", left, right), left, right))
