"""Which labels get room on the map. Earlier rows win, because word files list frequent words first."""

import math

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.drawing.viewport import Viewport

CELL_WIDTH, CELL_HEIGHT = 64, 30
# Half the side of the square kept clear around a labelled point.
PIP = 2.0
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
def place(anchors: Array, sizes: Array, styles: Array, blocked: Array, lines: Array, width: int, height: int) -> Array:
    """Each label's top left corner, or NaN where it has no room. None overlaps another, a blocked box or the edge.

    Labels are served in order. A style is (gap, margin, tries): the label tries that many of SIDES, `gap` pixels from
    its anchor, and keeps `margin` pixels clear of what came before it. It lies across one of the `lines` only if it
    has no other place. Boxes and lines are (x0, y0, x1, y1).
    """
    corners = np.full((len(anchors), 2), np.nan)
    boxes, taken = np.concatenate((blocked, np.empty((2 * len(anchors), 4)))), len(blocked)
    for i in range(len(anchors)):
        (x, y), (across, down), (gap, margin, tries) = anchors[i], sizes[i], styles[i]
        # A label with a margin is optional, and gives way if its own point is hidden.
        if margin and _touches(boxes[:taken], x - PIP, y - PIP, x + PIP, y + PIP):
            continue
        for side in range(int(tries)):
            left = np.rint(x + SIDES[side, 0] * across + (2 * SIDES[side, 0] + 1) * gap)
            top = np.rint(y + SIDES[side, 1] * down + (2 * SIDES[side, 1] + 1) * gap)
            right, bottom = left + across, top + down
            inside = left >= 0 and top >= 0 and right <= width and bottom <= height
            if inside and not _touches(boxes[:taken], left - margin, top - margin, right + margin, bottom + margin):
                clear = not _crosses(lines, left, top, right, bottom)
                if clear or np.isnan(corners[i, 0]):
                    corners[i] = left, top
                if clear:
                    break
        left, top = corners[i]
        if not np.isnan(left):
            boxes[taken] = left, top, left + across, top + down
            boxes[taken + 1] = x - PIP, y - PIP, x + PIP, y + PIP
            taken += 2
    return corners


@njit(cache=True, nogil=True)
def _touches(boxes: Array, left: float, top: float, right: float, bottom: float) -> bool:
    for j in range(len(boxes)):
        if left < boxes[j, 2] and boxes[j, 0] < right and top < boxes[j, 3] and boxes[j, 1] < bottom:
            return True
    return False


@njit(cache=True, nogil=True)
def _crosses(lines: Array, left: float, top: float, right: float, bottom: float) -> bool:
    for j in range(len(lines)):
        x0, y0, x1, y1 = lines[j]
        near = left < max(x0, x1) and min(x0, x1) < right and top < max(y0, y1) and min(y0, y1) < bottom
        # How far the box's centre lies from the line, against how far the box reaches in that direction.
        offset = abs((x1 - x0) * (top + bottom - 2 * y0) - (y1 - y0) * (left + right - 2 * x0))
        if near and offset < abs(x1 - x0) * (bottom - top) + abs(y1 - y0) * (right - left):
            return True
    return False
