"""Skip-gram and CBOW with the full softmax, which scores every word for every example. It runs in torch."""

from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from explorer.model import Model
from explorer.training.chances import keep_chance
from explorer.training.corpus import Corpus
from explorer.training.kernel import list_windows
from explorer.training.learning import HOPELESS_FACTOR, Chunk, Stride, chunks, small_random
from explorer.training.settings import require_few_words
from explorer.training.vocabulary import Vocabulary

# A batch's gradients are summed, so it may hold only this many examples that predict any one word.
MOST_REPEATS = 4
LARGEST_BATCH = 1024
BATCHES_A_STRIDE = 16


def softmax_update(
    H: Any, C: Any, examples: Any, targets: Any, weights: Any, rate: float, softmax: Callable[[Any, int], Any]
) -> tuple[Any, Any]:
    """One SGD step on the summed loss -log softmax(C h)[target], for numpy arrays or torch tensors.

    `examples` numbers the rows of H. Each has a row of `targets`, which count where `weights` is 1. It changes C,
    and returns the targets' probabilities and how far each h is to move.
    """
    errors = softmax(H @ C.T, 1)
    probabilities = errors[examples[:, None], targets]
    errors *= weights.sum(1)[:, None]
    for column in range(targets.shape[1]):
        errors[examples, targets[:, column]] -= weights[:, column]
    moves = -rate * (errors @ C)
    C -= errors.T @ (rate * H)
    return probabilities, moves


class FullSoftmax:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, settings: Any) -> None:
        require_few_words(vocabulary.counts)
        import torch

        self._corpus, self._vocabulary, self._settings = corpus, vocabulary, settings
        self._random = np.random.default_rng(settings.seed)
        self._keep_chance = keep_chance(vocabulary.counts, settings.sample)
        # A GPU adds repeated rows in no fixed order, and one thread promises identical vectors.
        found = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
        self._device = found if found and settings.threads > 1 else torch.device("cpu")
        start = small_random(len(vocabulary.words), settings.dims, self._random)[:, : settings.dims]
        self._W = torch.tensor(start, device=self._device)
        self._C = torch.zeros_like(self._W)
        self.hopeless_loss = HOPELESS_FACTOR * np.log(len(start))
        kept = vocabulary.counts * self._keep_chance
        predictions = 1 if settings.method == "cbow" else settings.window + 1
        self._batch = int(np.clip(MOST_REPEATS * kept.sum() / kept.max() / predictions, 8, LARGEST_BATCH))

    def strides(self) -> Generator[Stride]:
        import torch

        threads = torch.get_num_threads()
        torch.set_num_threads(self._settings.threads)
        try:
            for chunk in chunks(self._corpus, self._vocabulary, self._settings.epochs, self._random):
                yield from self._learn(chunk)
        finally:
            torch.set_num_threads(threads)

    def model(self) -> Model:
        settings, (W, C) = self._settings, (table.cpu().numpy() for table in (self._W, self._C))
        return Model(settings.method, settings.loss, settings.vectors, self._vocabulary.counts, W, C)

    def _learn(self, chunk: Chunk) -> Generator[Stride]:
        import torch

        windows = np.full((len(chunk.words), 1 + 2 * self._settings.window), -1, np.int32)
        count = list_windows(chunk.words, self._keep_chance, chunk.seed, windows[:, 0], windows[:, 1:])
        # Windows that overlap would repeat their words within a batch.
        shuffled = torch.tensor(windows[self._random.permutation(count)], dtype=torch.int64, device=self._device)
        done = 0
        for batches in torch.split(shuffled, self._batch * BATCHES_A_STRIDE):
            rate = chunk.rate(self._settings.rate, done / max(count, 1))
            loss, examples = (
                torch.stack([self.step(batch, rate) for batch in torch.split(batches, self._batch)]).sum(0).tolist()
            )
            done += len(batches)
            share = (count - done) / max(count, 1)
            yield Stride(chunk.end - share * (chunk.end - chunk.start), loss, round(examples))

    def step(self, windows: Any, rate: float) -> Any:
        """Each row is a centre word, then its context words, then -1. Returns the summed loss and its examples."""
        import torch

        centres, contexts = windows[:, :1], windows[:, 1:]
        inputs, targets = (contexts, centres) if self._settings.method == "cbow" else (centres, contexts)
        is_input, weights = (inputs >= 0).float()[..., None], (targets >= 0).float()
        inputs, examples = inputs.clamp(min=0), torch.arange(len(windows), device=self._device)
        H = (self._W[inputs] * is_input).sum(1) / is_input.sum(1)
        probabilities, moves = softmax_update(H, self._C, examples, targets, weights, rate, torch.softmax)
        self._W.index_add_(0, inputs.flatten(), (moves[:, None] * is_input).flatten(0, 1))
        return torch.stack([-(probabilities.clamp(min=1e-37).log() * weights).sum(), weights.sum()])
