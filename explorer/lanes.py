"""A vector register's floats as one value inside numba code.

numba's loop vectoriser cannot keep a block of sums in registers across two nested loops; written with `Lanes`,
a kernel can.

numba's cache watches only the file of the cached function: after a change here, touch the files that import this.
"""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, overload, register_model
from numpy.lib.stride_tricks import as_strided

from explorer.arrays import Floats, row_blocks

# numba compiles for these features, and keys its cache by them.
FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# A value wider than a register takes two, and a block of sums then spills into memory.
WIDTH = 16 if "+avx512f" in FEATURES else 8
_LINE_FLOATS, _LINE_BYTES = 16, 64
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, WIDTH)

# No reference counts: these kernels allocate nothing, and threads would fight over the counts of shared arrays.
inlined = njit(forceinline=True, error_model="numpy", _nrt=False)
compiled = njit(cache=True, nogil=True, forceinline=True, error_model="numpy", _nrt=False)


def aligned_rows(rows: int, dims: int) -> Floats:
    """Zeros, with each row on cache lines of its own, and so padded to whole `Lanes`."""
    width = -(-dims // _LINE_FLOATS) * _LINE_FLOATS
    spare = np.zeros(rows * width + _LINE_FLOATS, np.float32)
    start = -spare.ctypes.data % _LINE_BYTES // spare.itemsize
    return spare[start : start + rows * width].reshape(rows, width)


def packed(rows: Floats) -> Floats:
    """The first columns of a table as a contiguous array. They close up where they lie, which spoils the table."""
    count, dims = rows.shape
    result = as_strided(rows, rows.shape, (dims * rows.itemsize, rows.itemsize))
    for block in row_blocks(count, dims, 1 << 16):
        result[block] = rows[block]
    return result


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


def _keep_loop_rolled(builder: Any) -> None:
    """Loops along a row are short, so unrolling costs more than it saves. LLVM leaves alone one that holds this."""
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    builder.call(nothing, [], attrs=("convergent", "nounwind"))


@intrinsic
def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _keep_loop_rolled(builder)
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return Lanes(array, row, column), emit


@intrinsic
def load_rows(typing: Any, array: Any, rows: Any, column: Any) -> Any:
    """From each of a tuple of rows. Unlike `load`, it lets LLVM put each off until its use, to save registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = Lanes(array, rows.dtype, column)
        places = [(arguments[0], row, arguments[2]) for row in cgutils.unpack_tuple(builder, arguments[1])]
        values = [builder.load(_address(context, builder, one, place), align=4) for place in places]
        return context.make_tuple(builder, signature.return_type, values)

    return types.UniTuple(Lanes, len(rows))(array, rows, column), emit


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
        _keep_loop_rolled(builder)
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


@intrinsic
def totals(typing: Any, values: Any) -> Any:
    """The total of each of a tuple of up to `WIDTH` values, a lane each. Together they cost little more than one."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = cgutils.unpack_tuple(builder, arguments[0])
        evens, odds = (ir.VectorType(_INT, WIDTH)(list(range(first, 2 * WIDTH, 2))) for first in (0, 1))
        # Each round halves the lanes that a value takes up, and packs two vectors into one.
        for _ in range(WIDTH.bit_length() - 1):
            parts = [
                builder.fadd(builder.shuffle_vector(left, right, evens), builder.shuffle_vector(left, right, odds))
                for left, right in itertools.zip_longest(parts[::2], parts[1::2], fillvalue=_VECTOR(None))
            ]
        return parts[0]

    return Lanes(values), emit


@intrinsic
def square_root(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.sqrt.v{WIDTH}f32", _VECTOR, list(arguments))

    return Lanes(value), emit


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
_define("fsub", operator.sub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
smaller = _lanewise(lambda builder, left, right: builder.select(builder.fcmp_ordered("<", left, right), left, right))
larger = _lanewise(lambda builder, left, right: builder.select(builder.fcmp_ordered(">", left, right), left, right))


@inlined
def prefetch_row(array: Floats, row: int) -> None:
    for column in range(0, array.shape[1], _LINE_FLOATS):
        prefetch(array, row, column)
