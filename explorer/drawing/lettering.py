"""Which labels get room on the map. Earlier rows win, because word files list frequent words first."""

import math

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.drawing.viewport import Viewport

CELL_WIDTH, CELL_HEIGHT = 64, 30
# Where a label may stand, best first, as shares of its width and height from its point to its top left corner.
ABOVE, BELOW, RIGHT, LEFT = (-0.5, -1.0), (-0.5, 0.0), (0.0, -0.5), (-1.0, -0.5)
SIDES = np.array([ABOVE, RIGHT, LEFT, BELOW, (0.0, -1.0), (0.0, 0.0), (-1.0, -1.0), (-1.0, 0.0)])


def candidates(points: Floats, view: Viewport) -> Array:
    """The earliest row in each cell of a grid over the view, in row order.

    The grid is fixed to the map and changes size in steps, so labels hold still during a pan or a small zoom.
    """
    scale = 2 ** (math.floor(2 * math.log2(view.scale)) / 2)
    across, down = scale / CELL_WIDTH, scale / CELL_HEIGHT
    left, top = math.floor(view.left * across) / across, math.ceil(view.top * down) / down
    grid = np.full((int(view.height / view.scale * down) + 2, int(view.width / view.scale * across) + 2), -1, np.int32)
    _earliest_in_cells(points, np.array([left, top, across, down], np.float32), grid)
    return np.sort(grid[grid >= 0])


@njit(cache=True, nogil=True, fastmath=True)
def _earliest_in_cells(points: Floats, frame: Floats, grid: Array) -> None:
    left, top, across, down = frame
    height, width = np.float32(grid.shape[0]), np.float32(grid.shape[1])
    flat, cells = points.reshape(-1), np.empty(4096, np.uint32)
    earliest = np.full(grid.size + 1, -1, np.int32)
    # Backwards, so that the earliest row writes last; in batches, so that the arithmetic is vectorised.
    for end in range(len(points), 0, -len(cells)):
        start = max(end - len(cells), 0)
        batch = flat[2 * start : 2 * end]
        for i in range(end - start):
            x, y = (batch[2 * i] - left) * across, (top - batch[2 * i + 1]) * down
            inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            cells[i] = np.int32(y) * grid.shape[1] + np.int32(x) if inside else grid.size
        for i in range(end - start - 1, -1, -1):
            earliest[cells[np.uintp(i)]] = start + i
    for cell in range(grid.size):
        grid.flat[cell] = earliest[cell]


@njit(cache=True, nogil=True)
def place(
    anchors: Array, sizes: Array, gaps: Array, margins: Array, tries: Array, blocked: Array, width: int, height: int
) -> Array:
    """Each label's top left corner, or NaN where it has no room. None overlaps another, a blocked box or the edge.

    Labels are served in order. Each tries its first `tries` of SIDES, `gaps` pixels from its anchor,
    and keeps `margins` pixels clear of what came before it. Boxes are (left, top, right, bottom).
    """
    corners = np.full((len(anchors), 2), np.nan)
    boxes, taken = np.concatenate((blocked, np.empty((len(anchors), 4)))), len(blocked)
    for i in range(len(anchors)):
        for side in range(tries[i]):
            across, down = SIDES[side]
            left = np.rint(anchors[i, 0] + across * sizes[i, 0] + (2 * across + 1) * gaps[i])
            top = np.rint(anchors[i, 1] + down * sizes[i, 1] + (2 * down + 1) * gaps[i])
            right, bottom = left + sizes[i, 0], top + sizes[i, 1]
            free = left >= 0 and top >= 0 and right <= width and bottom <= height
            x0, y0, x1, y1 = left - margins[i], top - margins[i], right + margins[i], bottom + margins[i]
            for j in range(taken if free else 0):
                if x0 < boxes[j, 2] and boxes[j, 0] < x1 and y0 < boxes[j, 3] and boxes[j, 1] < y1:
                    free = False
                    break
            if free:
                corners[i, 0], corners[i, 1] = left, top
                boxes[taken, 0], boxes[taken, 1], boxes[taken, 2], boxes[taken, 3] = left, top, right, bottom
                taken += 1
                break
    return corners
