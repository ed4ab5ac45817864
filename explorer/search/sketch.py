"""A space's directions at one byte a value. A scan is bound by memory, so this one takes a quarter of the time.

A unit vector u is kept as step * codes, with the length of what that leaves out, `slack`. For a unit query q,
Cauchy-Schwarz gives  q . u <= step * (q . codes) + slack,  a ceiling that no row's cosine can pass.
"""

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats, row_blocks
from explorer.lanes import WIDTH, aligned_rows, load, load_int8, spread, total
from explorer.threads import on_all_cores

LEVELS = 127
TASK_VALUES = 1 << 23


class Sketch:
    def __init__(self, vectors: Floats, norms: Floats) -> None:
        rows, self._dims = vectors.shape
        # The kernel reads whole lanes, and so past each row's end. The query's padding of zeros cancels that.
        spare = np.zeros(rows * self._dims + WIDTH, np.int8)
        self._codes = spare[: rows * self._dims].reshape(rows, self._dims)
        self._steps, self._slacks = np.empty((2, rows), np.float32)
        self._blocks = list(row_blocks(rows, self._dims, TASK_VALUES))
        on_all_cores(lambda block: _encode(vectors[block], norms[block], *self._parts(block)), self._blocks)

    def ceilings(self, direction: Floats, rounding: float) -> Floats:
        """NaN for a row that has no direction."""
        query, result = aligned_rows(1, self._dims), np.empty(len(self._codes), np.float32)
        query[0, : self._dims] = direction
        on_all_cores(lambda block: _scan(*self._parts(block), query, rounding, result[block]), self._blocks)
        return result

    def _parts(self, block: slice) -> tuple[Array, Floats, Floats]:
        return self._codes[block], self._steps[block], self._slacks[block]


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _encode(vectors: Floats, norms: Floats, codes: Array, steps: Floats, slacks: Floats) -> None:
    # Without their signs, floats are in the same order as their bits, and a maximum of integers vectorises.
    bits, largest = vectors.view(np.int32), np.zeros(1, np.int32)
    for row in range(len(vectors)):
        if np.isnan(norms[row]):
            steps[row] = slacks[row] = np.nan
            continue
        most = np.int32(0)
        for dim in range(vectors.shape[1]):
            most = np.int32(max(most, np.int32(bits[row, dim] & 0x7FFFFFFF)))
        largest[0] = most
        peak = largest.view(np.float32)[0]
        scale, missed = np.float32(LEVELS) / peak, np.float32(0)
        for dim in range(vectors.shape[1]):
            scaled = vectors[row, dim] * scale
            nearest = np.rint(scaled)
            codes[row, dim] = np.int32(nearest)
            missed += (scaled - nearest) * (scaled - nearest)
        steps[row] = peak / norms[row] / LEVELS
        slacks[row] = steps[row] * np.sqrt(missed)


@njit(cache=True, nogil=True, error_model="numpy")
def _scan(codes: Array, steps: Floats, slacks: Floats, query: Floats, rounding: float, ceilings: Floats) -> None:
    margin, last, quarter = np.float32(rounding), len(codes) - 1, (len(codes) + 3) // 4
    # Four distant rows at a time keep four runs of memory on their way. Past the end, the last row repeats.
    for first in range(quarter):
        second, third, fourth = (
            min(first + quarter, last),
            min(first + 2 * quarter, last),
            min(first + 3 * quarter, last),
        )
        a = b = c = d = spread(0)
        for column in range(0, query.shape[1], WIDTH):
            part = load(query, 0, column)
            a += load_int8(codes, first, column) * part
            b += load_int8(codes, second, column) * part
            c += load_int8(codes, third, column) * part
            d += load_int8(codes, fourth, column) * part
        for row, product in ((first, total(a)), (second, total(b)), (third, total(c)), (fourth, total(d))):
            ceilings[row] = steps[row] * product + slacks[row] + margin
