"""Moves the rows of a UMAP layout until more of their true neighbours lie beside them.

UMAP repels a few sampled rows at a time, which leaves each neighbourhood blurred. Here, as in t-SNE, every row repels
every other. The rows are spread on a grid, and one convolution gives a field whose slope is that force.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import fft, sparse

from explorer.arrays import Array, Floats, row_blocks
from explorer.progress import Progress, Status
from explorer.threads import CORES

# Two rows d apart have the likeness (1 + d² / TAIL) ** -TAIL. Above t-SNE's 1, chains of rows do not thin to streaks.
TAIL = 1.15
CELL, FEWEST_CELLS = 0.72, 128
# The convolution wraps round, so the grid is wider than the disc that holds the rows.
PADDING = 1.2
MOMENTUM, LONGEST_MOVE, DAMPING = 0.94, 2.0, 0.05
# The last steps have little momentum, so that the rows come to rest.
SETTLING_STEPS, SETTLING_MOMENTUM = 15, 0.5
# At first every row is also drawn towards its place in an overview such as PCA, which keeps the large-scale order.
ANCHORING = 5.0
# Rows without clear groups would all fall into one dot, so the pull slackens as the layout shrinks below this share.
SMALLEST_SPREAD, MOST_SLACK = 0.2, 0.1
GOLDEN_ANGLE = 2.39996

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_F = np.float32


class _Frame(NamedTuple):
    """How the layout lies on the grid. It turns at each step, or the rows would line up along the cells."""

    cos: np.float32
    sin: np.float32
    middle: np.float32


class _Forces(NamedTuple):
    push: np.float32
    anchoring: np.float32
    momentum: np.float32
    radius: np.float32


def sharpened(layout: Floats, neighbours: Array, overview: Floats, progress: Progress) -> Floats:
    """`neighbours` holds each row's nearest other rows, nearest first."""
    count = len(layout)
    # A large layout is dense enough to show its groups. A smaller one needs gaps, and has time for more steps.
    largeness = float(np.clip(np.log10(count / 10_000), 0, 1))
    radius, steps = min(0.44 * count**0.5 + 20, 1.3 * count**0.5), round(400 - 170 * largeness)
    # In a very small one the groups would shrink to dots.
    last_pull = float(np.interp(np.log10(count), (2.5, 3.5, 4, 5), (0.98, 1.35, 1.35, 0.95)))
    pulls = np.interp(np.linspace(0, 4, steps), range(3), (3.5, last_pull + 0.6, last_pull))

    points = _gathered(layout) * _F((0.55 + 0.17 * largeness) * radius)
    # Rows that are near on the map are put near in memory.
    order = np.lexsort((points[:, 0], points[:, 1] // 8))
    places = np.argsort(order)
    points = points[order]
    anchors, springs = _aligned(overview[order], points), _springs(places[neighbours[order]])
    edges = springs.indptr.astype(np.int64), springs.indices.astype(np.uint32), springs.data.astype(_F)

    cells = fft.next_fast_len(max(int(2 * radius * PADDING / CELL), FEWEST_CELLS), real=True)
    cell = 2 * radius * PADDING / cells
    spectrum, own_likeness = _likeness_spectrum(cells, cell)
    moved, speeds = np.empty_like(points), np.zeros_like(points)
    blocks, workers = list(row_blocks(count, 1, 8192)), CORES if cells > 256 else 1
    with ThreadPoolExecutor(CORES) as pool:
        for step, pull in enumerate(pulls):
            progress(Status("Sharpening the neighbourhoods", (step + 1) / steps))
            angle = step * GOLDEN_ANGLE
            frame = _Frame(_F(np.cos(angle) / cell), _F(np.sin(angle) / cell), _F(cells / 2 + angle % 1))
            crowd = _spread(points, frame, cells)
            field = fft.irfft2(fft.rfft2(crowd, workers=workers) * spectrum, crowd.shape, workers=workers)
            mean_likeness = max(float(np.einsum("ij,ij->", field, crowd)) / count - own_likeness, 0.5)
            slack = np.clip(points.std() / (SMALLEST_SPREAD * radius), MOST_SLACK, 1)
            forces = _Forces(
                _F(1 / (4 * mean_likeness * pull * slack)),
                _F(ANCHORING / radius**2 * max(1 - 1.5 * step / steps, 0)),
                _F(MOMENTUM if step < steps - SETTLING_STEPS else SETTLING_MOMENTUM),
                _F(radius),
            )
            shared = points, moved, speeds, anchors, *edges, field, frame, forces
            for call in [pool.submit(_move, *shared, block.start, block.stop) for block in blocks]:
                call.result()
            points, moved = moved, points
    return points[places]


def _gathered(layout: Floats) -> Floats:
    """Nine rows in ten within the unit circle, and the far-flung ones drawn in to just outside it."""
    centred = np.nan_to_num(layout - np.nanmedian(layout, axis=0))
    radii = np.maximum(np.hypot(*centred.T), 1e-9)
    shares = radii / np.quantile(radii, 0.9)
    wanted = np.where(shares > 1, 1 + 0.3 * np.tanh((shares - 1) / 0.3), shares)
    return (centred * (wanted / radii)[:, np.newaxis]).astype(_F)


def _aligned(points: Floats, target: Floats) -> Floats:
    centred = points - points.mean(axis=0, dtype=np.float64)
    left, _, right = np.linalg.svd(centred.T @ target)
    return np.ascontiguousarray(centred @ left @ right * (target.std() / (centred.std() or 1)), _F)


def _springs(neighbours: Array) -> sparse.csr_matrix:
    """Symmetric, a little stronger to nearer neighbours, and of total strength 1 for an average row."""
    count, each = neighbours.shape
    strengths = np.arange(1, each + 1, dtype=_F) ** _F(-0.25)
    strengths /= 2 * strengths.sum()
    starts = np.arange(count + 1) * each
    one_way = sparse.csr_matrix((np.tile(strengths, count), neighbours.ravel(), starts), (count, count))
    one_way.sum_duplicates()
    return one_way + one_way.T


def _likeness_spectrum(cells: int, cell: float) -> tuple[Floats, float]:
    """The likeness as a filter for the grid, and what it makes of a row's likeness to itself."""
    offsets = fft.fftfreq(cells, 1 / cells) * cell
    spectrum = fft.rfft2((1 + (offsets[:, np.newaxis] ** 2 + offsets**2) / TAIL) ** -TAIL).real
    # Spreading a row over four cells, reading them back and taking differences all blur, and this undoes that.
    spectrum /= (np.sinc(fft.fftfreq(cells))[:, np.newaxis] * np.sinc(fft.rfftfreq(cells))) ** 8
    overlap = np.array([2, 1]) / 3
    return spectrum.astype(_F), float(overlap @ fft.irfft2(spectrum, (cells, cells))[:2, :2] @ overlap)


@_kernel
def _on_grid(x: np.float32, y: np.float32, frame: _Frame) -> tuple[int, int, np.float32, np.float32]:
    across, down = x * frame.cos - y * frame.sin + frame.middle, x * frame.sin + y * frame.cos + frame.middle
    column, row = int(across), int(down)
    return column, row, across - _F(column), down - _F(row)


@_kernel
def _spread(points: Floats, frame: _Frame, cells: int) -> Floats:
    crowd = np.zeros((cells, cells), _F)
    for i in range(len(points)):
        column, row, u, v = _on_grid(points[i, 0], points[i, 1], frame)
        for down in range(2):
            for across in range(2):
                share = (v if down else _F(1) - v) * (u if across else _F(1) - u)
                crowd[np.uintp(row + down), np.uintp(column + across)] += share
    return crowd


@_kernel
def _move(
    points: Floats,
    moved: Floats,
    speeds: Floats,
    anchors: Floats,
    starts: Array,
    ends: Array,
    strengths: Floats,
    field: Floats,
    frame: _Frame,
    forces: _Forces,
    first: int,
    last: int,
) -> None:
    """Reads only `points` and writes only its own rows, so the result does not depend on the threads."""
    for i in range(first, last):
        x, y = points[i, 0], points[i, 1]
        force_x = force_y = stiffness = _F(0)
        for edge in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            dx, dy = points[ends[edge], 0] - x, points[ends[edge], 1] - y
            spring = strengths[edge] / (_F(1) + (dx * dx + dy * dy) * _F(1 / TAIL))
            force_x, force_y, stiffness = force_x + spring * dx, force_y + spring * dy, stiffness + spring

        column, row, u, v = _on_grid(x, y, frame)
        fall_across = fall_down = _F(0)
        for down in range(2):
            for across in range(2):
                share, r, c = (v if down else _F(1) - v) * (u if across else _F(1) - u), row + down, column + across
                fall_across += share * (field[r, c - 1] - field[r, c + 1])
                fall_down += share * (field[r - 1, c] - field[r + 1, c])
        force_x += forces.push * (fall_across * frame.cos + fall_down * frame.sin)
        force_y += forces.push * (fall_down * frame.cos - fall_across * frame.sin)

        # A soft wall keeps groups that nothing attracts from drifting off.
        beyond = max(np.sqrt(x * x + y * y) / forces.radius - _F(0.8), _F(0))
        wall = _F(2) * beyond * beyond / forces.radius
        force_x += forces.anchoring * (anchors[i, 0] - x) - wall * x
        force_y += forces.anchoring * (anchors[i, 1] - y) - wall * y

        # Dividing by the stiffness takes a row most of the way to where its springs balance.
        dx = forces.momentum * speeds[i, 0] + force_x / (stiffness + _F(DAMPING))
        dy = forces.momentum * speeds[i, 1] + force_y / (stiffness + _F(DAMPING))
        speeds[i, 0], speeds[i, 1] = dx, dy = _no_longer_than(dx, dy, _F(LONGEST_MOVE))
        moved[i, 0], moved[i, 1] = _no_longer_than(x + dx, y + dy, forces.radius)


@_kernel
def _no_longer_than(x: np.float32, y: np.float32, length: np.float32) -> tuple[np.float32, np.float32]:
    share = min(_F(1), length / np.sqrt(x * x + y * y + _F(1e-12)))
    return x * share, y * share
