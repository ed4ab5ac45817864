"""The one place that calls umap-learn."""

import io
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from importlib.util import find_spec

import numpy as np

from explorer.arrays import Array, Floats, frozen, row_blocks
from explorer.compiling import explaining_compilation
from explorer.progress import Progress, Status
from explorer.projection import blocks
from explorer.projection.costs import SKETCH_EPOCHS
from explorer.projection.settings import UmapSettings
from explorer.search.bulk import nearest_rows
from explorer.space import Space

COMPILING = "Compiling UMAP for this computer. This happens once and takes a minute or two"
FINDING, SKETCHING = "UMAP: finding neighbours", "UMAP: sketching the large shapes"
MOST_EXACT_ROWS = 4096
# umap-learn's own defaults.
MIN_DIST, REPULSION = 0.1, 1.0


def neighbour_backend() -> str:
    return "rinnd" if find_spec("rinnd") else "pynndescent"


def neighbour_graph(vectors: Floats, count: int, settings: UmapSettings, progress: Progress) -> tuple[Array, Array]:
    """For distinct, finite vectors: each row's nearest rows, itself first, with their distances."""
    progress(Status(FINDING, 0.0))
    if len(vectors) <= blocks.MOST_ROWS_WHOLE:
        return _graph(vectors, count, settings, progress)
    rows, distances = np.full((len(vectors), count), -1, np.int32), np.full((len(vectors), count), np.inf, np.float32)
    parts = blocks.overlapping_blocks(vectors)
    for part, done in zip(parts, np.cumsum([len(part) for part in parts]), strict=True):
        near, apart = _graph(vectors[part], min(count, len(part)), settings, progress)
        # A row comes first in its own list, whatever rounding makes of the distances.
        apart[near == np.arange(len(part))[:, np.newaxis]] = -1
        found = np.where(near < 0, -1, part[near]), apart
        rows[part], distances[part] = blocks.merged((rows[part], distances[part]), found)
        progress(Status(FINDING, done / sum(map(len, parts))))
    return rows, distances.clip(0)


def lay_out(
    vectors: Floats, graph: tuple[Array, Array], settings: UmapSettings, dims: int, progress: Progress
) -> Floats:
    """A row that UMAP finds disconnected comes back as NaN."""
    epochs, count = settings.epochs_for(len(vectors)), min(settings.neighbours, len(vectors) - 1)
    sketched, is_large = SKETCH_EPOCHS / (SKETCH_EPOCHS + epochs), len(vectors) > blocks.MOST_ROWS_WHOLE
    reached = 0.0

    # umap-learn has no progress callback, but it can log its first steps, and it prints a tqdm bar for its epochs.
    def logged(text: str) -> None:
        nonlocal reached
        if reached < sketched:
            reached += 0.15 * (sketched - reached)
            progress(Status(SKETCHING, reached))

    def counted(percentage: str) -> None:
        nonlocal reached
        reached = sketched + (1 - sketched) * float(percentage) / 100
        progress(Status("UMAP: placing the rows", reached))

    listening = redirect_stdout(_Listener(logged)) if is_large else nullcontext()
    with explaining_compilation(progress, COMPILING), warnings.catch_warnings(), listening:
        import umap

        progress(Status(SKETCHING, 0.0))
        warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")
        return umap.UMAP(
            n_neighbors=count,
            n_components=dims,
            metric=settings.metric,
            min_dist=MIN_DIST if settings.min_dist is None else settings.min_dist,
            repulsion_strength=settings.repulsion or REPULSION,
            n_epochs=epochs,
            random_state=settings.seed,
            compatibility_layout=False,
            precomputed_knn=tuple(np.ascontiguousarray(part[:, :count]) for part in graph),
            force_approximation_algorithm=True,
            disconnection_distance=np.inf,
            verbose=is_large,
            tqdm_kwds={
                "disable": False,
                "mininterval": 0,
                "file": _Listener(counted),
                "bar_format": "{percentage:.1f}",
            },
        ).fit_transform(vectors)


def _graph(vectors: Floats, count: int, settings: UmapSettings, progress: Progress) -> tuple[Array, Array]:
    if len(vectors) <= MOST_EXACT_ROWS:
        return _exact_graph(vectors, count, settings.metric)
    with explaining_compilation(progress, COMPILING):
        from umap.umap_ import nearest_neighbors

        rows, distances, _ = nearest_neighbors(
            vectors,
            count,
            settings.metric,
            metric_kwds={},
            angular=settings.metric == "cosine",
            random_state=np.random.RandomState(settings.seed),
            compatibility_layout=False,
            nearest_neighbor_backend=neighbour_backend(),
            graph_only=True,
        )
    return rows, distances


def _exact_graph(vectors: Floats, count: int, metric: str) -> tuple[Array, Array]:
    everyone = np.arange(len(vectors))
    others = nearest_rows(Space(frozen(vectors.view())), everyone, count - 1, metric)
    rows = np.column_stack([everyone, others]).astype(np.int32)
    squared = np.empty(rows.shape, np.float32)
    for block in row_blocks(len(rows), count * vectors.shape[1]):
        squared[block] = np.square(vectors[rows[block]] - vectors[block, np.newaxis]).sum(axis=2)
    # Between unit vectors, half the squared distance is the cosine distance.
    return rows, squared / 2 if metric == "cosine" else np.sqrt(squared)


class _Listener(io.StringIO):
    """Hears what umap-learn prints on this thread. All else goes on to standard output."""

    def __init__(self, heard: Callable[[str], None]) -> None:
        super().__init__()
        self._heard, self._thread, self._stdout = heard, threading.get_ident(), sys.stdout
        self._is_reporting = False

    def write(self, text: str) -> int:
        if threading.get_ident() != self._thread or self._is_reporting:
            return self._stdout.write(text) if self._stdout else 0
        if text.strip():
            self._is_reporting = True
            try:
                self._heard(text)
            except BaseException:
                # tqdm prints once more as it closes, when a job that is being stopped must not be interrupted again.
                self._heard = lambda text: None
                raise
            finally:
                self._is_reporting = False
        return len(text)
