"""A matrix product in 16-bit integers, of which AVX2 does twice as many as of floats.

Every row of both matrices is scaled to a length of LENGTH and rounded. By Cauchy-Schwarz no sum can then overflow 32
bits, and the rounding changes a product by about a ten-thousandth of the two rows' lengths at most.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from explorer.arrays import Array, Floats

LENGTH = 32767
# A tile of the result is so many rows by so many columns, whose sums stay in eight of the sixteen registers.
ROWS, COLUMNS, LANES = 4, 16, 8
# So many rows stay in the second cache while every panel of weights passes over them.
ROWS_A_PASS = 96

_kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp"}, error_model="numpy")


class Weights(NamedTuple):
    # For each COLUMNS outputs and each pair of inputs, COLUMNS pairs of weights as one 32-bit value each.
    panels: Array
    scales: Floats
    bias: Floats


def fits(outputs: int, inputs: int) -> bool:
    return outputs % COLUMNS == 0 and inputs % 2 == 0


def packed(weights: Floats, bias: Floats) -> Weights:
    rounded, scales = _rounded(weights, len(weights))
    panels = rounded.view(np.int32).reshape(-1, COLUMNS, weights.shape[1] // 2).transpose(0, 2, 1)
    return Weights(np.ascontiguousarray(panels), scales, bias)


def product(rows: Floats, weights: Weights) -> Floats:
    """`rows @ weights.T + bias`."""
    rounded, scales = _rounded(rows, -(-len(rows) // ROWS) * ROWS)
    result = np.empty((len(rounded), len(weights.scales)), np.float32)
    _multiply(rounded.view(np.int32), scales, *weights, result)
    return result[: len(rows)]


@_kernel
def _rounded(rows: Floats, count: int) -> tuple[Array, Floats]:
    rounded, scales = np.zeros((count, rows.shape[1]), np.int16), np.zeros(count, np.float32)
    for at in range(len(rows)):
        squares = np.float32(1e-30)
        for i in range(rows.shape[1]):
            squares += rows[at, i] * rows[at, i]
        scales[at] = np.sqrt(squares) / np.float32(LENGTH - 1)
        factor = np.float32(1) / scales[at]
        for i in range(rows.shape[1]):
            rounded[at, i] = np.int32(np.rint(rows[at, i] * factor))
    return rounded, scales


@intrinsic
def _tile(typing: Any, pairs: Any, first: Any, panels: Any, panel: Any, sums: Any) -> Any:
    """Sets `sums` to the products of ROWS rows from the first with one panel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs, panels, sums = (
            context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 2, 4)
        )
        depth, whole = builder.extract_value(pairs.shape, 1), ir.IntType(32)
        wide, narrow = ir.VectorType(whole, LANES), ir.VectorType(ir.IntType(16), 2 * LANES)
        kind = ir.FunctionType(wide, [narrow, narrow])
        multiply_pairs = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.wd")

        def address(array: Any, line: Any, stride: Any, offset: Any, kind: Any) -> Any:
            stride, offset = (depth.type(each) if isinstance(each, int) else each for each in (stride, offset))
            pointer = builder.gep(array.data, [builder.add(builder.mul(line, stride), offset)])
            return builder.bitcast(pointer, kind.as_pointer())

        parts = range(0, COLUMNS, LANES)
        totals = {(row, part): cgutils.alloca_once_value(builder, wide(None)) for row in range(ROWS) for part in parts}
        with cgutils.for_range(builder, depth) as loop:
            line = builder.add(builder.mul(arguments[3], depth), loop.index)
            weights = {part: builder.load(address(panels, line, COLUMNS, part, narrow), align=4) for part in parts}
            for row in range(ROWS):
                pair = builder.load(
                    address(pairs, builder.add(arguments[1], depth.type(row)), depth, loop.index, whole)
                )
                spread = builder.shuffle_vector(
                    builder.insert_element(wide(None), pair, whole(0)), wide(None), wide(None)
                )
                for part in parts:
                    products = builder.call(multiply_pairs, [builder.bitcast(spread, narrow), weights[part]])
                    builder.store(builder.add(builder.load(totals[row, part]), products), totals[row, part])
        for (row, part), total in totals.items():
            builder.store(builder.load(total), address(sums, depth.type(row), COLUMNS, part, wide), align=4)

    return types.void(pairs, types.intp, panels, types.intp, sums), generate


@_kernel
def _multiply(pairs: Array, row_scales: Floats, panels: Array, scales: Floats, bias: Floats, result: Floats) -> None:
    sums = np.empty((ROWS, COLUMNS), np.int32)
    for start in range(0, len(pairs), ROWS_A_PASS):
        for panel in range(len(panels)):
            for first in range(start, min(start + ROWS_A_PASS, len(pairs)), ROWS):
                _tile(pairs, first, panels, panel, sums)
                for row in range(ROWS):
                    line, scale = np.uintp(first + row), row_scales[first + row]
                    for column in range(COLUMNS):
                        at = np.uintp(panel * COLUMNS + column)
                        result[line, at] = np.float32(sums[row, column]) * scale * scales[at] + bias[at]
