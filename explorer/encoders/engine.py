"""Runs a torch model as fast as this machine allows, without changing what it computes by more than rounding."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import torch

from explorer.arrays import Array
from explorer.encoders import narrow
from explorer.lanes import FEATURES
from explorer.threads import CORES, map_ahead

PLAIN_VARIABLE = "EMBEDDING_EXPLORER_FLOAT32"
MOST_THREADS = 16
# On a processor a batch should stay in the cache. A GPU needs far more to be kept busy.
TOKENS_A_BATCH = {"cpu": 768, "gpu": 32_768}


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def batch_tokens() -> int:
    return TOKENS_A_BATCH["cpu" if device().type == "cpu" else "gpu"]


class Int16Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        bias = np.zeros(layer.out_features, np.float32) if layer.bias is None else layer.bias.detach().numpy()
        # Models look at a layer's weight for its type and device.
        self.weight = layer.weight
        self._packed = narrow.packed(layer.weight.detach().contiguous().numpy(), bias)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        rows = values.reshape(-1, values.shape[-1]).contiguous().numpy()
        return torch.from_numpy(narrow.product(rows, self._packed)).reshape(*values.shape[:-1], -1)


class Bfloat16Linear(torch.nn.Module):
    """Only the products are narrow, so errors do not build up along the residual stream."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight
        self._narrow = layer.weight.detach().bfloat16(), None if layer.bias is None else layer.bias.detach().bfloat16()

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.linear(values.bfloat16(), *self._narrow).float()


def quicker_linear() -> Callable[[torch.nn.Linear], torch.nn.Module] | None:
    """With AVX-512 but no bfloat16, floats are as quick as the 16-bit kernel."""
    if device().type != "cpu" or os.environ.get(PLAIN_VARIABLE):
        return None
    if "+avx512bf16" in FEATURES:
        return Bfloat16Linear
    return Int16Linear if "+avx2" in FEATURES and "+avx512f" not in FEATURES else None


def readied(model: Any) -> Any:
    model = model.float().eval().to(device())
    if quicker := quicker_linear():
        for parent in list(model.modules()):
            for name, layer in parent.named_children():
                if type(layer) is torch.nn.Linear and narrow.fits(layer.out_features, layer.in_features):
                    setattr(parent, name, quicker(layer))
    return model


def on_device(features: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value.to(device()) if torch.is_tensor(value) else value for name, value in features.items()}


def batches_by_length(lengths: Array) -> Iterator[Array]:
    """The longest first, so that a batch has next to no padding and lack of memory shows at once."""
    order, start, tokens = np.argsort(-lengths, kind="stable"), 0, batch_tokens()
    while start < len(order):
        end = start + max(tokens // max(int(lengths[order[start]]), 1), 1)
        yield order[start:end]
        start = end


def run_batches[Batch, Result](work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """On a processor each core takes whole batches, which is quicker than sharing every operation."""

    def infer(batch: Batch) -> Result:
        with torch.inference_mode():
            return work(batch)

    before, threads = torch.get_num_threads(), min(CORES, MOST_THREADS) if device().type == "cpu" else 1
    torch.set_num_threads(max(CORES // threads, 1))
    try:
        yield from map_ahead(infer, batches, threads)
    finally:
        torch.set_num_threads(before)
