"""Finds a model on this computer, or fetches it from Hugging Face when that is allowed. Only data files are fetched."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy import huggingface_hub
lazy import transformers
lazy from tqdm import tqdm

from explorer.errors import DownloadNeededError, InputError, quoted, shortened
from explorer.progress import Progress, Status

NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
# Settings and vocabularies, at the top or in a sentence-transformers module such as 1_Pooling.
SMALL_FILE = re.compile(r"(\d+_\w+/)?[^/]+\.(json|txt|model)")
WEIGHTS = re.compile(r"(\d+_\w+/)?(model(-\d+-of-\d+)?\.safetensors|pytorch_model(-\d+-of-\d+)?\.bin)")
# The keywords that keep a loader on this computer, and keep a model's own code from running.
LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
NEEDS_CODE = "This model needs code of its own, which is never run. Choose another."


def folder_of(model: str, download: bool, progress: Progress) -> Path:
    if (folder := Path(model).expanduser()).is_dir():
        if not _has_weights(folder):
            raise InputError(f"The folder {quoted(model)} holds no model: it has no model.safetensors.")
        return folder.resolve()
    if not NAME.fullmatch(model) or ".." in model or "--" in model:
        raise InputError(f"{quoted(model)} is neither a folder nor a Hugging Face name such as facebook/dinov2-small.")
    for name in ("config.json", "modules.json"):
        known = huggingface_hub.try_to_load_from_cache(model, name)
        if isinstance(known, str) and _has_weights(Path(known).parent):
            return Path(known).parent
    if not download:
        raise DownloadNeededError(model)
    return _fetched(model, progress)


def recorded_name(model: str) -> str:
    """What a space remembers, which must not depend on the current folder."""
    return str(folder.resolve()) if (folder := Path(model).expanduser()).is_dir() else model


def fingerprint(folder: Path) -> str:
    """Changes when any of the model's files does."""
    files = (path for pattern in ("*", "[0-9]*_*/*") for path in sorted(folder.glob(pattern)) if path.is_file())
    return repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


@contextmanager
def loading(folder: Path, purpose: str) -> Iterator[None]:
    """Keeps the libraries quiet, and turns their many kinds of error into a refusal."""
    log, has_bars = transformers.logging, transformers.logging.is_progress_bar_enabled()
    verbosity = log.get_verbosity()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        for path in (*folder.glob("*config.json"), *folder.glob("*/*config.json")):
            json.loads(path.read_bytes(), object_pairs_hook=_without_kernels)
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise InputError(NEEDS_CODE) from None
        cause = shortened(" ".join(str(error).replace(str(folder), "its folder").split()), 160)
        raise InputError(f"This model cannot be used {purpose}. Choose another. ({cause})") from None
    finally:
        log.set_verbosity(verbosity)
        if has_bars:
            log.enable_progress_bar()


def _without_kernels(settings: list[tuple[str, Any]]) -> dict[str, Any]:
    """Even without trust_remote_code, these settings make transformers fetch compiled code and run it."""
    for name, value in settings:
        is_kernel = name.endswith(("implementation", "implementation_internal")) and value not in ("eager", "sdpa")
        if value and (is_kernel or name in ("quantization_config", "kernel_config", "use_kernels")):
            raise InputError(NEEDS_CODE)
    return dict(settings)


def _has_weights(folder: Path) -> bool:
    names = {path.relative_to(folder).as_posix() for pattern in ("*", "0_*/*") for path in folder.glob(pattern)}
    shards = [match for name in names if WEIGHTS.fullmatch(name) and (match := re.search(r"-of-(\d+)", name))]
    return any(map(WEIGHTS.fullmatch, names)) and all(len(shards) >= int(match[1]) for match in shards)


def _fetched(model: str, progress: Progress) -> Path:
    progress(Status(f"Looking for {model} on Hugging Face"))
    with _explaining_failure(model):
        listing = huggingface_hub.snapshot_download(model, dry_run=True, tqdm_class=_meter(lambda count: None))
    sizes = {each.filename: each.file_size or 0 for each in listing}
    weights = [name for name in sizes if WEIGHTS.fullmatch(name)]
    weights = [name for name in weights if name.endswith(".safetensors")] or weights
    if not weights:
        raise InputError(f"{quoted(model)} has no weights that transformers reads. Choose another model.")
    # The main weights come last, so a folder that has them is complete.
    names = [*filter(SMALL_FILE.fullmatch, sizes), *sorted(weights, key=lambda name: "/" not in name)]
    total, done = sum(sizes[name] for name in names) or 1, 0
    stopped: list[Exception] = []

    def advance(count: float) -> None:
        nonlocal done
        done = min(done + int(count), total)
        try:
            progress(Status(f"Downloading {model}: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB", done / total))
        except Exception as request:
            stopped.append(request)
            raise

    for name in names:
        with _explaining_failure(model, stopped):
            path = Path(huggingface_hub.hf_hub_download(model, name, tqdm_class=_meter(advance)))
    return path.parents[name.count("/")]


def _meter(advance: Any) -> Any:
    class Meter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            advance(n or 0)

    return Meter


@contextmanager
def _explaining_failure(model: str, stopped: list[Exception] | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if stopped:
            raise stopped[0] from None
        causes = [each for each in (error, error.__cause__) if each]
        status = next((code for each in causes if (code := getattr(getattr(each, "response", 0), "status_code", 0))), 0)
        if status in (401, 403, 404):
            reason = (
                "Hugging Face has no such model, or not for you. Check the name; a gated one needs `hf auth login`."
            )
        elif isinstance(error, OSError) and error.errno and error.filename:
            reason = f"{error.strerror}. Free some space, or set HF_HOME to another folder."
        else:
            reason = "Hugging Face could not be reached. Check the connection, or choose a folder that holds the model."
        raise InputError(f"Cannot download {quoted(model)}: {reason}") from None
