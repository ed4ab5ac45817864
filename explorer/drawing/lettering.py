"""Which labels get room on the map. Earlier rows win, because word files list frequent words first."""

import math

import numpy as np
from numba import njit

from explorer.arrays import Array
from explorer.drawing.cloud import Tiles
from explorer.drawing.inks import DIM
from explorer.drawing.tiles import tile_box, tile_of
from explorer.drawing.viewport import Viewport

CELL_WIDTH, CELL_HEIGHT = 64, 30
# Half the side of the square kept clear around a labelled point.
PIP = 2.0
# Where a label may stand, best first, as shares of its width and height from its point to its top left corner.
ABOVE, BELOW, RIGHT, LEFT = (-0.5, -1.0), (-0.5, 0.0), (0.0, -0.5), (-1.0, -0.5)
SIDES = np.array([ABOVE, RIGHT, LEFT, BELOW, (0.0, -1.0), (0.0, 0.0), (-1.0, -1.0), (-1.0, 0.0), (-0.5, -0.5)])
# The last side is on top of the point. A label that starts there goes on to the first.
CENTRED = len(SIDES) - 1
# While points move they are not tiled, and only this many are considered.
MOST_UNTILED = 100_000
# With so few, every row in view is a candidate.
FEW_POINTS = 400
NO_ROW = np.iinfo(np.int32).max


def candidates(tiles: Tiles, looks: Array, view: Viewport) -> Array:
    """The earliest row that is not dimmed in each cell of a grid over the view, in row order.

    The grid is fixed to the map and changes size in steps, so labels hold still during a pan or a small zoom.
    """
    if len(looks) <= FEW_POINTS:
        places = view.to_pixels(tiles.points)
        return np.sort(tiles.rows[(looks & 255 != DIM) & ((places >= 0) & (places < view[3:])).all(axis=1)])
    scale = 2 ** (math.floor(2 * math.log2(view.scale)) / 2)
    across, down = scale / CELL_WIDTH, scale / CELL_HEIGHT
    left, top = math.floor(view.left * across) / across, math.ceil(view.top * down) / down
    shape = int(view.height / view.scale * down) + 2, int(view.width / view.scale * across) + 2
    grid = np.full(shape, NO_ROW, np.int32)
    _earliest_in_cells(tiles, looks, left, top, across, down, grid)
    return np.sort(grid[grid != NO_ROW])


@njit(cache=True, nogil=True)
def _earliest_in_cells(
    tiles: Tiles, looks: Array, left: float, top: float, across: float, down: float, grid: Array
) -> None:
    height, width = grid.shape
    first, last, lowest, highest = tile_box(tiles, left, top - height / down, left + width / across, top)
    for line in range(lowest, highest + 1):
        y0 = tile_of(top - tiles.bottom - (line + 1) / tiles.scale, down, height) if line < tiles.side - 1 else 0
        y1 = tile_of(top - tiles.bottom - line / tiles.scale, down, height) if line else height - 1
        for column in range(first, last + 1):
            x0 = tile_of(tiles.left + column / tiles.scale - left, across, width) if column else 0
            x1 = tile_of(tiles.left + (column + 1) / tiles.scale - left, across, width)
            x1 = x1 if column < tiles.side - 1 else width - 1
            # A tile is in row order, so nothing after this row can win any cell that the tile meets.
            too_late = MOST_UNTILED if tiles.side == 1 else 0
            for y in range(y0, y1 + 1 if tiles.side > 1 else 0):
                for x in range(x0, x1 + 1):
                    too_late = max(too_late, grid[y, x])
            tile = line * tiles.side + column
            for at in range(tiles.starts[tile], tiles.starts[tile + 1]):
                if tiles.rows[at] >= too_late:
                    break
                right, below = (tiles.points[at, 0] - left) * across, (top - tiles.points[at, 1]) * down
                if 0 <= right < width and 0 <= below < height and looks[at] & 255 != DIM:
                    grid[int(below), int(right)] = min(grid[int(below), int(right)], tiles.rows[at])


@njit(cache=True, nogil=True)
def place(anchors: Array, sizes: Array, styles: Array, blocked: Array, lines: Array, width: int, height: int) -> Array:
    """Each label's top left corner and side, or NaN where it has no room. None overlaps another, a box or the edge.

    Labels are served in order. A style is (gap, margin, first, tries): the label tries that many of SIDES from the
    first, `gap` pixels from its anchor, and keeps `margin` pixels clear of what came before it. It lies across one of
    the `lines` only if it has no other place. Boxes and lines are (x0, y0, x1, y1).
    """
    corners = np.full((len(anchors), 3), np.nan)
    boxes, taken = np.concatenate((blocked, np.empty((2 * len(anchors), 4)))), len(blocked)
    for i in range(len(anchors)):
        (x, y), (across, down), (gap, margin, first, tries) = anchors[i], sizes[i], styles[i]
        # A label with a margin is optional, and gives way if its own point is hidden.
        if margin and first != CENTRED and _touches(boxes[:taken], x - PIP, y - PIP, x + PIP, y + PIP):
            continue
        for attempt in range(int(first), int(first + tries)):
            side = attempt % len(SIDES)
            left = np.rint(x + SIDES[side, 0] * across + (2 * SIDES[side, 0] + 1) * gap)
            top = np.rint(y + SIDES[side, 1] * down + (2 * SIDES[side, 1] + 1) * gap)
            right, bottom = left + across, top + down
            inside = left >= 0 and top >= 0 and right <= width and bottom <= height
            if inside and not _touches(boxes[:taken], left - margin, top - margin, right + margin, bottom + margin):
                clear = not _crosses(lines, left, top, right, bottom)
                if clear or np.isnan(corners[i, 0]):
                    corners[i] = left, top, float(side)
                if clear:
                    break
        left, top, _ = corners[i]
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
