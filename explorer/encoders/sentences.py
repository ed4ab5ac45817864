"""Texts as vectors, by a sentence-transformers model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer

from explorer.arrays import Array, Floats
from explorer.encoders import engine, hub

# No token is so long that a model could read past this many characters for each of its tokens.
LONGEST_TOKEN = 40


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        with hub.loading(folder, "for texts"):
            self._model: Any = engine.readied(SentenceTransformer(str(folder), device="cpu", **hub.LOCAL))
            self.longest = int(min(self._model.max_seq_length or 1e9, 1e9))
            self.vectors(["a trial"])

    def prefix(self, *names: str) -> str:
        """The model's own prompt of the first of these names."""
        prompts = self._model.prompts
        return next(filter(None, map(prompts.get, (*names, self._model.default_prompt_name))), "")

    def count_too_long(self, texts: Sequence[str], prefix: str) -> int:
        # A token has at least one byte.
        doubtful = [prefix + text for text in texts if len((prefix + text).encode()) + 4 > self.longest]
        return sum(
            int((self._lengths(doubtful[at : at + 2000]) > self.longest).sum()) for at in range(0, len(doubtful), 2000)
        )

    def batches(self, texts: Sequence[str], prefix: str = "", task: str = "document") -> Iterator[tuple[Array, Floats]]:
        """Positions and their vectors."""

        def prepared(rows: Array) -> tuple[Array, dict[str, Any]]:
            some = [self._cut(texts[row]) for row in rows]
            return rows, engine.on_device(self._model.preprocess(some, prompt=prefix or None, task=task))

        def infer(batch: tuple[Array, dict[str, Any]]) -> tuple[Array, Floats]:
            return batch[0], self._model(batch[1], task=task)["sentence_embedding"].cpu().numpy()

        lengths = self._lengths([prefix + text for text in texts]).clip(max=self.longest)
        return engine.run_batches(infer, map(prepared, engine.batches_by_length(lengths)))

    def vectors(self, texts: Sequence[str], prefix: str = "") -> Floats:
        """For queries."""
        rows, values = zip(*self.batches(texts, prefix, "query"), strict=True)
        return np.vstack(values)[np.argsort(np.concatenate(rows))]

    def _cut(self, text: str) -> str:
        return text[: LONGEST_TOKEN * self.longest]

    def _lengths(self, texts: Sequence[str]) -> Array:
        tokenizer, texts = self._model.tokenizer, list(map(self._cut, texts))
        if not callable(tokenizer):
            return np.array([len(each) for each in tokenizer.encode_batch_fast(texts)])
        return np.array(list(map(len, tokenizer(texts, verbose=False, return_attention_mask=False)["input_ids"])))


@lru_cache(1)
def sentence_encoder(folder: Path, fingerprint: str) -> SentenceEncoder:
    """The last model stays loaded, for searches."""
    return SentenceEncoder(folder)
