"""Draws every point into an image. Colour and weight are summed for each pixel and then shaded, so order is irrelevant.

Points are first sorted into pixel rows. Each row of the image is then summed and shaded in a buffer that stays in
the fastest cache, and no image-sized buffer of sums is ever cleared or read.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numba import njit

from explorer.arrays import Array, Floats
from explorer.drawing.cloud import Cloud
from explorer.drawing.inks import DIM, SIZES
from explorer.drawing.tiles import spans
from explorer.drawing.viewport import Viewport
from explorer.grids import REACH
from explorer.threads import CORES

THREADS = min(CORES, 8)
LARGEST_RADIUS = 4.5
SMALLEST_RADIUS = 0.5
# Dots are sized to cover about this share of the view between them.
COVERAGE = 0.13
# The summed weight at which a pixel is half way from the background to its points' colour.
HALF_OPACITY_WEIGHT = 0.55
# How much of the crowd's colour each contour of the relief adds.
TINT = 0.085
MARGIN = 48

_pool = ThreadPoolExecutor(THREADS, "raster")
_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_F = np.float32


def rasterise(cloud: Cloud, view: Viewport, ratio: float = 1, *, dots: bool = True) -> Array:
    """A height x width image of 0xFFRRGGBB values. `ratio` is the image's pixels for each logical pixel."""
    runs = spans(cloud.tiles, *view.bounds(MARGIN))[: None if dots else 0]
    total = int((runs[:, 1] - runs[:, 0]).sum())
    parts = THREADS if total > 50_000 else 1
    entries = np.empty(total, np.uint32)
    starts = np.zeros((parts, view.height + 2 * MARGIN + 3), np.uint32)
    shares = enumerate(pairwise(np.linspace(0, total, parts + 1, dtype=int).tolist()))
    points = cloud.tiles.points
    _on_threads(_sort_into_rows, [(points, cloud.looks, view, runs, *share, entries, starts[i]) for i, share in shares])

    radius = dot_radius(int((starts[:, -3] - starts[:, 0]).sum()), view, ratio)
    # Few, large dots are drawn solid; many small ones let their density show.
    half_weight = HALF_OPACITY_WEIGHT / max(1, round(radius / ratio - 0.2, 1))
    discs, reaches = _discs(tuple(round(4 * each) / 4 for each in dot_radii(radius, cloud.is_sized)), half_weight)
    inks = np.column_stack([cloud.palette, np.ones(256)]).astype(_F)
    # The relief has faded away once the map is about six views wide.
    tint = TINT * float(np.clip(1.25 - 0.5 * np.log2(2 * view.scale / max(view.width, view.height)), 0, 1))
    image = np.empty((view.height, view.width), np.uint32)
    shared = entries, starts, discs, reaches, inks, np.array(cloud.background, _F), cloud.relief, tint, half_weight
    _on_threads(_draw_rows, [(*shared, view, i, THREADS, image) for i in range(THREADS)])
    return image


def dot_radius(visible: int, view: Viewport, ratio: float) -> float:
    radius = np.sqrt(COVERAGE * view.width * view.height / (np.pi * max(visible, 1)))
    return float(np.clip(radius, SMALLEST_RADIUS, LARGEST_RADIUS * ratio))


def dot_radii(radius: float, is_sized: bool) -> list[float]:
    """For each size that is in use."""
    return [float(np.clip(radius * size, SMALLEST_RADIUS, MARGIN - 1)) for size in SIZES[: None if is_sized else 1]]


def _on_threads(kernel: Any, calls: list[tuple[Any, ...]]) -> None:
    others = [_pool.submit(kernel, *arguments) for arguments in calls[1:]]
    kernel(*calls[0])
    for other in others:
        other.result()


@lru_cache(64)
def _discs(radii: tuple[float, ...], half_weight: float) -> tuple[Floats, Array]:
    """Each disc's weight in the pixels that it covers, and how many pixels it reaches from its centre."""
    reaches = np.ceil(np.array(radii) - 0.5).astype(np.int64)
    offsets = np.arange(-reaches.max(), reaches.max() + 1)
    distances = np.hypot(offsets, offsets[:, np.newaxis])
    covered = np.array([np.clip(radius + 0.5 - distances, 0, 1) for radius in radii])
    # With this weight, a pixel that is half covered is shaded half as much, and the edge looks smooth.
    return (covered * half_weight / (1 + half_weight - covered)).astype(_F), reaches


@_kernel
def _sort_into_rows(
    points: Floats, looks: Array, view: Viewport, runs: Array, first: int, last: int, entries: Array, starts: Array
) -> None:
    """Sorts a share of the runs by counting. Row r has `entries[starts[r]:starts[r + 1]]`: column << 16 | look."""
    left, top, scale = _F(view.left), _F(view.top), _F(view.scale)
    width, height = _F(view.width + 2 * MARGIN), _F(view.height + 2 * MARGIN)
    rows, packed = np.empty(last - first, np.uint16), np.empty(last - first, np.uint32)
    passed = 0
    for run in range(len(runs)):
        start, end = runs[run]
        low, high = max(first - passed, 0), min(last - passed, end - start)
        if low < high:
            flat, some = points[start + low : start + high].reshape(-1), looks[start + low : start + high]
            their_rows, theirs = rows[passed + low - first :], packed[passed + low - first :]
            for i in range(len(some)):
                x = (flat[2 * i] - left) * scale + _F(MARGIN)
                y = (top - flat[2 * i + 1]) * scale + _F(MARGIN)
                inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
                their_rows[i] = np.int32(y if inside else height)
                theirs[i] = np.int32(x if inside else _F(0)) << 16 | some[i]
        passed += end - start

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
            entries[cursors[row]] = packed[i]
            cursors[row] += np.uint32(1)


@_kernel
def _draw_rows(
    entries: Array,
    starts: Array,
    discs: Floats,
    reaches: Array,
    inks: Floats,
    background: Floats,
    relief: Floats,
    tint: float,
    half_weight: float,
    view: Viewport,
    first_row: int,
    row_step: int,
    image: Array,
) -> None:
    height, width = image.shape
    middle, length = discs.shape[1] // 2, 4 * (width + 4 * MARGIN)
    # Dimmed dots are summed apart, in the second half, so that they never cover the others.
    sums, ground = np.zeros(2 * length, _F), np.zeros(4 * width, _F)
    for y in range(first_row, height, row_step):
        for line in range(-middle, middle + 1):
            for part in range(len(starts)):
                some = entries[starts[part, y + MARGIN + line] : starts[part, y + MARGIN + line + 1]]
                if middle:
                    _add_discs(some, discs, reaches, line, inks, sums)
                else:
                    _add_pixels(some, inks, sums)
        if tint and len(relief) > 2:
            _read_relief(relief, view, y, ground)
        lit, dim = sums[8 * MARGIN :], sums[length + 8 * MARGIN :]
        _shade(lit, dim, ground, inks[DIM], background, _F(tint), _F(half_weight), image[y])
        sums[:] = 0


@_kernel
def _add_pixels(entries: Array, inks: Floats, sums: Floats) -> None:
    half = len(sums) // 2
    for entry in entries:
        ink = entry & 255
        at = np.uintp(4 * ((entry >> 16) + MARGIN) + half * (ink == DIM))
        _add(sums, at, inks[ink, 0], inks[ink, 1], inks[ink, 2], inks[ink, 3])


@_kernel
def _add_discs(entries: Array, discs: Floats, reaches: Array, line: int, inks: Floats, sums: Floats) -> None:
    half, middle = len(sums) // 2, discs.shape[1] // 2
    for entry in entries:
        ink, size = entry & 255, entry >> 8 & 255
        reach = reaches[size]
        if abs(line) <= reach:
            r, g, b, one = inks[ink, 0], inks[ink, 1], inks[ink, 2], inks[ink, 3]
            centre = 4 * ((entry >> 16) + MARGIN) + half * (ink == DIM)
            for column in range(-reach, reach + 1):
                share = discs[size, np.uintp(middle + line), np.uintp(middle + column)]
                _add(sums, np.uintp(centre + 4 * column), share * r, share * g, share * b, share * one)


@njit(inline="always", fastmath=True)
def _add(sums: Floats, at: np.uintp, r: np.float32, g: np.float32, b: np.float32, weight: np.float32) -> None:
    sums[at] += r
    sums[at + np.uintp(1)] += g
    sums[at + np.uintp(2)] += b
    sums[at + np.uintp(3)] += weight


@_kernel
def _read_relief(relief: Floats, view: Viewport, y: int, ground: Floats) -> None:
    """One row of pixels, by interpolation."""
    side = len(relief)
    cells = side / (2 * REACH)
    up = min(max((view.top - (y + 0.5) / view.scale + REACH) * cells - 0.5, 0), side - 1.001)
    below, above, share = relief[int(up)].reshape(-1), relief[int(up) + 1].reshape(-1), _F(up - int(up))
    line = below + (above - below) * share
    start, step = _F((view.left + 0.5 / view.scale + REACH) * cells - 0.5), _F(cells / view.scale)
    for x in range(len(ground) // 4):
        across = min(max(start + step * _F(x), _F(0)), _F(side - 1.001))
        cell = np.int32(across)
        share = across - _F(cell)
        for channel in range(4):
            one, other = line[np.uintp(4 * cell + channel)], line[np.uintp(4 * cell + channel + 4)]
            ground[4 * x + channel] = one + (other - one) * share


@_kernel
def _shade(
    lit: Floats,
    dim: Floats,
    ground: Floats,
    grey: Floats,
    paper: Floats,
    tint: np.float32,
    half: np.float32,
    out: Array,
) -> None:
    """Paper, then the relief's contours, then dimmed dots. That counts as one more dot in a weighted mean."""
    paper_r, paper_g, paper_b, grey_r, grey_g, grey_b = paper[0], paper[1], paper[2], grey[0], grey[1], grey[2]
    for x in range(len(out)):
        height = max(ground[4 * x + 3], _F(0))
        contour = _F(np.int32(height))
        tinted = tint * (contour + min((height - contour) * _F(7), _F(1)))
        dimmed, share = dim[4 * x + 3] / (dim[4 * x + 3] + half), _F(1) / (lit[4 * x + 3] + half)
        r = _mixed(_mixed(paper_r, ground[4 * x], tinted), grey_r, dimmed)
        g = _mixed(_mixed(paper_g, ground[4 * x + 1], tinted), grey_g, dimmed)
        b = _mixed(_mixed(paper_b, ground[4 * x + 2], tinted), grey_b, dimmed)
        red = np.int32((lit[4 * x] + half * r) * share + _F(0.5))
        green = np.int32((lit[4 * x + 1] + half * g) * share + _F(0.5))
        blue = np.int32((lit[4 * x + 2] + half * b) * share + _F(0.5))
        out[x] = 0xFF000000 | red << 16 | green << 8 | blue


@njit(inline="always", fastmath=True)
def _mixed(one: np.float32, other: np.float32, share: np.float32) -> np.float32:
    return one + (other - one) * share
