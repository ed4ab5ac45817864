"""Draws every point into an image. Colour and weight are summed for each pixel and then shaded, so order is irrelevant.

Points are first sorted into pixel rows. Each row of the image is then summed and shaded in a buffer that stays in
the fastest cache, and no image-sized buffer of sums is ever cleared or read.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.drawing.viewport import Viewport
from explorer.threads import CORES

THREADS = min(CORES, 8)
LARGEST_RADIUS = 5.0
SMALLEST_RADIUS = 0.5
# Dots are sized to cover about this share of the view between them.
COVERAGE = 0.16
# The summed weight at which a pixel is half way from the background to its points' colour.
HALF_OPACITY_WEIGHT = 0.38
MARGIN = 32

_pool = ThreadPoolExecutor(THREADS, "raster")
_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


def rasterise(
    points: Floats, colours: Array, palette: Array, background: int, view: Viewport, ratio: float = 1
) -> Array:
    """A height x width image of 0xFFRRGGBB values. `colours` index the palette, whose rows are (R, G, B) bytes.

    `ratio` is the screen's pixels for each logical pixel, which the largest dot grows with.
    """
    parts = THREADS if len(points) > 50_000 else 1
    entries = np.empty(len(points), np.uint32)
    starts = np.zeros((parts, view.height + 2 * MARGIN + 3), np.uint32)
    spans = list(pairwise(np.linspace(0, len(points), parts + 1, dtype=int).tolist()))
    _on_threads(
        _sort_into_rows, [(points, colours, view, *span, entries, starts[part]) for part, span in enumerate(spans)]
    )

    visible = int((starts[:, -3] - starts[:, 0]).sum())
    radius = np.sqrt(COVERAGE * view.width * view.height / (np.pi * max(visible, 1)))
    dot = _dot(round(4 * np.clip(radius, SMALLEST_RADIUS, min(LARGEST_RADIUS * ratio, MARGIN - 1))) / 4)
    inks = np.ones((256, 4), np.float32)
    inks[: len(palette), :3] = palette
    image = np.empty((view.height, view.width), np.uint32)
    # Few, large dots are drawn solid; many small ones let their density show.
    half_weight = float(HALF_OPACITY_WEIGHT / max(1, radius / ratio - 0.5))
    _on_threads(
        _draw_rows, [(entries, starts, dot, inks, background, half_weight, i, THREADS, image) for i in range(THREADS)]
    )
    return image


def _on_threads(kernel: Any, calls: list[tuple[Any, ...]]) -> None:
    others = [_pool.submit(kernel, *arguments) for arguments in calls[1:]]
    kernel(*calls[0])
    for other in others:
        other.result()


@cache
def _dot(radius: float) -> Floats:
    """The share of each pixel that a disc covers."""
    reach = int(np.ceil(radius - 0.5))
    offsets = np.arange(-reach, reach + 1)
    return np.clip(radius + 0.5 - np.hypot(offsets, offsets[:, np.newaxis]), 0, 1).astype(np.float32)


@_kernel
def _sort_into_rows(
    points: Floats, colours: Array, view: Viewport, first: int, last: int, entries: Array, starts: Array
) -> None:
    """A counting sort of some points. Row r's are then `entries[starts[r]:starts[r + 1]]`, as column << 8 | colour."""
    left, top, scale = np.float32(view.left), np.float32(view.top), np.float32(view.scale)
    width, height = np.float32(view.width + 2 * MARGIN), np.float32(view.height + 2 * MARGIN)
    flat, colours = points[first:last].reshape(-1), colours[first:last]
    rows, columns = np.empty(len(colours), np.uint16), np.empty(len(colours), np.uint16)
    for i in range(len(colours)):
        x = (flat[2 * i] - left) * scale + np.float32(MARGIN)
        y = (top - flat[2 * i + 1]) * scale + np.float32(MARGIN)
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        rows[i] = np.int32(y if inside else height)
        columns[i] = np.int32(x if inside else np.float32(0))

    hidden = np.uint16(height)
    counts, cursors = starts[2:], starts[1:]
    for row in rows:
        if row != hidden:
            counts[row] += np.uint32(1)
    starts[0] = starts[1] = first
    for i in range(2, len(starts)):
        starts[i] += starts[i - 1]
    for i in range(len(rows)):
        row = rows[i]
        if row != hidden:
            entries[cursors[row]] = columns[i] << 8 | colours[i]
            cursors[row] += np.uint32(1)


@_kernel
def _draw_rows(
    entries: Array,
    starts: Array,
    dot: Floats,
    inks: Floats,
    background: int,
    half_weight: float,
    first_row: int,
    row_step: int,
    image: Array,
) -> None:
    height, width = image.shape
    size, reach = len(dot), len(dot) // 2
    sums = np.zeros((width + 4 * MARGIN) * 4, np.float32)
    # The background is one more point in every pixel, so shading is only a weighted mean.
    paper = np.float32(half_weight)
    red = paper * np.float32(background >> 16 & 255)
    green = paper * np.float32(background >> 8 & 255)
    blue = paper * np.float32(background & 255)
    for y in range(first_row, height, row_step):
        for line in range(size):
            row = y + MARGIN + line - reach
            for part in range(len(starts)):
                for entry in entries[starts[part, row] : starts[part, row + 1]]:
                    ink = inks[entry & 255]
                    r, g, b = ink[0], ink[1], ink[2]
                    for column in range(size):
                        at, weight = np.uintp(4 * ((entry >> 8) + MARGIN - reach + column)), dot[line, column]
                        sums[at] += weight * r
                        sums[at + np.uintp(1)] += weight * g
                        sums[at + np.uintp(2)] += weight * b
                        sums[at + np.uintp(3)] += weight
        shown, pixels = sums[8 * MARGIN :], image[y]
        for x in range(width):
            share, half = np.float32(1) / (shown[4 * x + 3] + paper), np.float32(0.5)
            r = np.int32((shown[4 * x] + red) * share + half)
            g = np.int32((shown[4 * x + 1] + green) * share + half)
            b = np.int32((shown[4 * x + 2] + blue) * share + half)
            pixels[x] = 0xFF000000 | r << 16 | g << 8 | b
        sums[:] = 0
