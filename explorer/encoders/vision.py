"""Photos as vectors, by a transformers image model. One of CLIP's kind also takes texts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

from explorer.arrays import Array, Floats
from explorer.encoders import engine, hub
from explorer.errors import InputError
from explorer.formats.photos import open_photo

# Twice what the usual model looks at, so that shrinking while decoding costs nothing.
DECODED_SIDE = 512
TOKENS_A_PHOTO = 256


class PhotoEncoder:
    def __init__(self, folder: Path) -> None:
        with hub.loading(folder, "for photos"):
            self._processor = AutoImageProcessor.from_pretrained(folder, **hub.LOCAL)
            model, report = AutoModel.from_pretrained(folder, output_loading_info=True, **hub.LOCAL)
            self._model = engine.readied(model)
            self._tokenizer = AutoTokenizer.from_pretrained(folder, **hub.LOCAL) if self.reads_text else None
        # A classifier's checkpoint lacks the pooler, which would then hold random weights.
        self._has_pooler = not any("pooler" in name for name in report["missing_keys"])

    @property
    def reads_text(self) -> bool:
        return hasattr(self._model, "get_text_features")

    def batches(self, paths: Sequence[Path], problems: dict[Path, str]) -> Iterator[tuple[Array, Floats]]:
        """Positions and their vectors. A file that cannot be read goes into `problems`."""

        def infer(rows: tuple[int, ...]) -> tuple[Array, Floats] | None:
            photos = {}
            for row in rows:
                try:
                    photos[row] = open_photo(paths[row], DECODED_SIDE)
                except InputError as error:
                    problems[paths[row]] = str(error)
            return (np.array(list(photos)), self._features(list(photos.values()))) if photos else None

        batches = batched(range(len(paths)), engine.batch_tokens() // TOKENS_A_PHOTO, strict=False)
        return filter(None, engine.run_batches(infer, batches))

    def vectors(self, texts: Sequence[str], prefix: str = "") -> Floats:
        if self._tokenizer is None:
            raise InputError("This model sees photos only. Drop a photo to find its like, or embed with a CLIP model.")

        def infer(batch: dict[str, Any]) -> Floats:
            return self._model.get_text_features(**batch).pooler_output.cpu().numpy()

        longest = self._model.config.text_config.max_position_embeddings
        options = {"padding": "max_length", "max_length": longest, "truncation": True, "return_tensors": "pt"}
        some = batched((prefix + text for text in texts), 16, strict=False)
        return np.vstack(
            list(engine.run_batches(infer, (engine.on_device(self._tokenizer(list(each), **options)) for each in some)))
        )

    def _features(self, photos: list[Any]) -> Floats:
        inputs = engine.on_device(self._processor(photos, return_tensors="pt"))
        output = self._model.get_image_features(**inputs) if self.reads_text else self._model(**inputs)
        pooled = output.get("pooler_output") if self._has_pooler else None
        return (output.last_hidden_state[:, 0] if pooled is None else pooled.flatten(1)).cpu().numpy()


@lru_cache(1)
def photo_encoder(folder: Path, fingerprint: str) -> PhotoEncoder:
    return PhotoEncoder(folder)
