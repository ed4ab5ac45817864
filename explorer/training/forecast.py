"""What a run will come to, worked out from a text's word counts."""

from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Array
from explorer.formats.options import Choice
from explorer.threads import CORES
from explorer.training.chances import keep_chance
from explorer.training.settings import TrainingSettings, require_few_words, require_vocabulary


class Survey(NamedTuple):
    # Of every distinct word in the `share` of the text that was read, the largest first.
    counts: Array
    share: float
    opening: list[str]
    choices: dict[str, Choice]
    notes: list[str]


class Forecast(NamedTuple):
    tokens: int
    vocabulary_size: int
    settings: TrainingSettings
    seconds: float


def forecast(survey: Survey, settings: TrainingSettings) -> Forecast:
    """Refuses what the run itself would."""
    counts = survey.counts[: len(survey.counts) - np.searchsorted(survey.counts[::-1], settings.min_count)]
    require_vocabulary(survey.counts, settings.min_count)
    if settings.loss == "softmax":
        require_few_words(counts)
    tokens = round(counts.sum() / survey.share)
    settings = settings.fitted(tokens)
    return Forecast(tokens, len(counts), settings, _nanoseconds(counts, tokens, settings) / 1e9)


def _nanoseconds(counts: Array, tokens: int, settings: Any) -> float:
    """A rough cost for each token and each multiplication. Further cores help less and less."""
    threads, dims, window = min(settings.threads, CORES) ** 0.85, settings.dims + 16, settings.window
    if settings.loss == "glove":
        # Distinct pairs grow a little more slowly than the text.
        pairs = min(len(counts) ** 2, 3.2 * (tokens * window) ** 0.87)
        return 45 * tokens + (60 * tokens * window + settings.epochs * pairs * 1.2 * dims) / threads
    kept = counts * keep_chance(counts, settings.sample)
    windows, inputs = settings.epochs * tokens * kept.sum() / counts.sum(), window + 1
    if settings.loss == "softmax":
        return 2e9 + 45 * tokens + windows * (8000 + len(counts) * dims * 0.12) / threads
    path = np.average(np.log2(counts.sum() / counts), weights=kept)
    groups = -(-(1 + settings.negatives) // 6) if settings.loss == "negative" else path / 6 + 0.5
    work = groups * (1 + 0.3 * (1 if settings.method == "cbow" else inputs)) + 0.15 * inputs
    return 45 * tokens + windows * work * dims / threads
