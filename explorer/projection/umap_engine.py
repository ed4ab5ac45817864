"""The one place that calls umap-learn."""

import io
import warnings
from importlib.util import find_spec

import numpy as np

from explorer.arrays import Array, Floats, row_blocks
from explorer.compiling import explaining_compilation
from explorer.progress import Progress, Status
from explorer.projection.settings import UmapSettings

COMPILING = "Compiling UMAP for this computer. This happens once and takes a minute or two"
MOST_EXACT_ROWS = 4096
# Shares of the whole time, for the progress bar.
GRAPH_SHARE, START_SHARE = 0.25, 0.4


def neighbour_backend() -> str:
    return "rinnd" if find_spec("rinnd") else "pynndescent"


def lay_out(vectors: Floats, settings: UmapSettings, progress: Progress) -> Floats:
    """Places distinct, finite vectors. A row that UMAP finds disconnected comes back as NaN."""
    with explaining_compilation(progress, COMPILING):
        import umap

        progress(Status("UMAP: finding neighbours", 0.0))
        # UMAP's tolerances assume distances of about 1.
        vectors = vectors if settings.metric == "cosine" else vectors / np.abs(vectors).max()
        count = min(settings.neighbours, len(vectors) - 1)
        graph = _neighbour_graph(vectors, count, settings)
        progress(Status("UMAP: sketching the large shapes", GRAPH_SHARE))
        model = umap.UMAP(
            n_neighbors=count,
            metric=settings.metric,
            min_dist=settings.min_dist,
            repulsion_strength=settings.repulsion,
            n_epochs=settings.epochs_for(len(vectors)),
            random_state=settings.seed,
            compatibility_layout=False,
            precomputed_knn=graph,
            force_approximation_algorithm=True,
            disconnection_distance=np.inf,
            tqdm_kwds={"disable": False, "file": _EpochMeter(progress), "bar_format": "{percentage:.1f}"},
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"precomputed_knn\[2\]")
            return model.fit_transform(vectors)


def _neighbour_graph(vectors: Floats, count: int, settings: UmapSettings) -> tuple[Array, Array]:
    """Each row's nearest rows, itself first, with their distances."""
    if len(vectors) <= MOST_EXACT_ROWS:
        return _exact_graph(vectors, count, settings.metric)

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
    precise = vectors - vectors.mean(axis=0, dtype=np.float64)
    squares = np.einsum("ij,ij->i", precise, precise)
    rows, distances = np.empty((len(vectors), count), np.int32), np.empty((len(vectors), count), np.float32)
    for block in row_blocks(len(vectors), len(vectors)):
        squared = squares[block, np.newaxis] - 2 * precise[block] @ precise.T + squares
        np.fill_diagonal(squared[:, block], -1)
        nearest = np.argpartition(squared, count - 1)[:, :count]
        rows[block] = np.take_along_axis(nearest, np.take_along_axis(squared, nearest, 1).argsort(), 1)
        distances[block] = np.take_along_axis(squared, rows[block], 1).clip(0)
    # Between unit vectors, half the squared distance is the cosine distance.
    return rows, distances / 2 if metric == "cosine" else np.sqrt(distances)


class _EpochMeter(io.StringIO):
    """umap-learn has no progress callback, but its epoch loop prints a tqdm bar to any file it is given."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress
        self._stopped = False

    def write(self, text: str) -> int:
        # tqdm prints once more as it closes, when a job that is being stopped must not be interrupted again.
        if text.strip() and not self._stopped:
            self._stopped = True
            self._progress(Status("UMAP: placing the rows", START_SHARE + (1 - START_SHARE) * float(text) / 100))
            self._stopped = False
        return len(text)
