"""Skip-gram with negative sampling, from a text file to a Space."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array, Floats, frozen
from explorer.errors import InputError, counted, quoted
from explorer.lanes import aligned_rows
from explorer.progress import Progress, Status, silent
from explorer.space import Space
from explorer.streams import PathLike
from explorer.study import Study
from explorer.threads import CORES, map_ahead
from explorer.training.corpus import Corpus, read_corpus
from explorer.training.kernel import new_block, train_chunk
from explorer.training.settings import TrainingReport, TrainingSettings
from explorer.training.vocabulary import Vocabulary

CHUNK_TOKENS = 1 << 15
LAST_RATE_SHARE = 1e-3
CURVE_POINTS = 60
# Untrained vectors lose log 2 on each target. Healthy training never comes near this.
DIVERGED_LOSS_PER_TARGET = 20


class _Chunk(NamedTuple):
    numbers: Array
    # The share of all training that is done before and after this chunk.
    start: float
    end: float
    seed: int


def train(
    path: PathLike,
    method: str = "skipgram",
    objective: str = "negative",
    dims: int = 100,
    window: int | None = None,
    negatives: int = 5,
    min_count: int = 5,
    sample: float | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    *,
    tokenised: bool = False,
    progress: Progress = silent,
) -> Space:
    """Learns a vector for each word of a text file. None stands for a value that suits the size of the text."""
    settings = TrainingSettings(
        method, objective, tokenised, dims, window, negatives, min_count, sample, epochs, rate, threads, seed
    )
    with read_corpus(path, tokenised, threads or CORES, progress) as corpus:
        vocabulary = Vocabulary.of(corpus, min_count)
        settings = settings.fitted(vocabulary.tokens)
        vectors = _fit(corpus, vocabulary, settings, progress)
    damaged = [word for word in corpus.words if "\ufffd" in word]
    notes = [
        f"The text is not all UTF-8, which damaged {counted(len(damaged), 'word')}, such as {quoted(word)}. "
        "Save it as UTF-8 and train again."
        for word in damaged[:1]
    ]
    study = Study().after("train", file=Path(path).name, words=vocabulary.tokens, **asdict(settings))
    return Space(frozen(vectors), vocabulary.words, notes=notes, study=study)


def _fit(corpus: Corpus, vocabulary: Vocabulary, settings: Any, progress: Progress) -> Floats:
    progress(Status("Starting to train"))
    random = np.random.default_rng(settings.seed)
    size, dims, window, negatives = len(vocabulary.words), settings.dims, int(settings.window), int(settings.negatives)
    W, C = aligned_rows(size, dims), aligned_rows(size, dims)
    W[:, :dims] = (2 * random.random((size, dims), np.float32) - 1) / dims
    keep_chance, noise = vocabulary.keep_chance(settings.sample), vocabulary.noise_table(random)

    def learn(chunk: _Chunk) -> tuple[float, float, int]:
        first, last = (settings.rate * max(1 - done, LAST_RATE_SHARE) for done in (chunk.start, chunk.end))
        block, words = new_block(2 * window, 1 + negatives, dims), vocabulary.rows.take(chunk.numbers)
        loss, pairs = train_chunk(W, C, block, words, keep_chance, noise, window, negatives, first, last, chunk.seed)
        return chunk.end, loss, pairs

    curve: list[tuple[float, float]] = []
    loss, pairs = 0.0, 0
    started = time.perf_counter()
    for done, chunk_loss, chunk_pairs in map_ahead(learn, _chunks(corpus, settings.epochs, random), settings.threads):
        loss, pairs = loss + chunk_loss, pairs + chunk_pairs
        if not loss <= DIVERGED_LOSS_PER_TARGET * (1 + negatives) * pairs:
            raise _diverged(settings.rate)
        if pairs and done * CURVE_POINTS >= len(curve) + 1:
            curve.append((done * settings.epochs, loss / pairs))
            loss, pairs = 0.0, 0
        speed = done * settings.epochs * vocabulary.tokens / (time.perf_counter() - started)
        report = TrainingReport(settings, vocabulary.tokens, size, speed, tuple(curve))
        epoch = min(int(done * settings.epochs) + 1, settings.epochs)
        progress(Status(f"Training: epoch {epoch} of {settings.epochs}, {speed:,.0f} words a second", done, report))
    if not curve:
        raise InputError(
            "No word was seen beside another, so there is nothing to learn. Use running text, or a higher sample."
        )
    if not np.isfinite(W).all():
        raise _diverged(settings.rate)
    return W[:, :dims].copy()


def _chunks(corpus: Corpus, epochs: int, random: np.random.Generator) -> Iterator[_Chunk]:
    """Each epoch's chunks in a new order, so that the end of the text does not have the last word."""
    done, everything = 0, corpus.length * epochs
    for _ in range(epochs):
        for start in random.permutation(range(0, corpus.length, CHUNK_TOKENS)):
            numbers = corpus.chunk(int(start), CHUNK_TOKENS)
            yield _Chunk(numbers, done / everything, (done + len(numbers)) / everything, int(random.integers(2**63)))
            done += len(numbers)


def _diverged(rate: float) -> InputError:
    return InputError(f"Training diverged: the learning rate {rate:g} is too high for this text. Try {rate / 5:g}.")
