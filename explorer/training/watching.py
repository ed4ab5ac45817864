"""Takes pictures of a run, as often as is worth its while."""

import time

import numpy as np
from threadpoolctl import ThreadpoolController

from explorer.arrays import Floats
from explorer.labels import Labels
from explorer.model import Model
from explorer.training.live_map import LiveMap
from explorer.training.reports import Frame

MAPPED_WORDS, SEARCHED_WORDS, LISTED = 400, 10_000, 5
MOST_FRAMES = 80
# Pictures may take this share of a run's time, and this many seconds however short it is.
TIME_SHARE, FREE_SECONDS = 0.03, 0.03


class Watcher:
    def __init__(self, words: list[str]) -> None:
        self._words, self._labels = words, Labels(words)
        self._map = LiveMap(min(len(words), MAPPED_WORDS))
        self._blas = ThreadpoolController()
        self._spent, self._next = 0.0, 0.0

    def is_due(self, done: float, seconds: float) -> bool:
        return done >= self._next and self._spent <= FREE_SECONDS + TIME_SHARE * seconds

    def frame(self, model: Model, probes: tuple[str, ...], done: float, epochs: int) -> Frame:
        started = time.thread_time()
        # Most happens early, so the pictures are closer together there.
        self._next = (done**0.5 + 1 / MOST_FRAMES) ** 2
        # BLAS's other threads would go on spinning, on the cores that are training.
        with self._blas.limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
            # A copy, since the other threads go on training.
            vectors = model.vectors(slice(SEARCHED_WORDS)).copy()
            points, groups = self._map.follow(np.nan_to_num(vectors[:MAPPED_WORDS]))
            lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-30
            neighbours = {probe: self._neighbours(probe, model, vectors, lengths) for probe in probes or self._chosen}
        self._spent += time.thread_time() - started
        return Frame(done * epochs, self._words[:MAPPED_WORDS], points, groups, neighbours)

    @property
    def _chosen(self) -> list[str]:
        """Common words, but past the commonest, which mean little."""
        mapped = self._words[:MAPPED_WORDS]
        starts = (len(mapped) * fifths // 5 for fifths in (2, 3, 4))
        return [max(mapped[start : start + 8], key=lambda word: min(len(word), 5)) for start in starts]

    def _neighbours(self, probe: str, model: Model, vectors: Floats, lengths: Floats) -> list[tuple[str, float]] | None:
        row = self._labels.find_folded(probe)
        if row is None:
            return None
        vector = model.vectors(slice(row, row + 1))[0].copy()
        cosines = vectors @ vector / lengths / (np.linalg.norm(vector) + 1e-30)
        best = np.argpartition(-cosines, min(LISTED, len(cosines) - 1))[: LISTED + 1].tolist()
        found = [(self._words[other], float(cosines[other])) for other in best if other != row]
        return sorted(found, key=lambda each: -each[1])[:LISTED]
