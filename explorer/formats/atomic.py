"""Writing that replaces a file whole or not at all."""

import bz2
import glob
import gzip
import lzma
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from explorer.errors import InputError, visible

PACKERS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0),
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb", preset=0),  # noqa: SIM115
}
# A draft that nothing has written to for this long was left by a save that was killed.
ABANDONED_SECONDS = 600


def require_destination(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {visible(str(path))}: its folder does not exist.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {visible(str(path))}: it is a folder or a device. Name a file.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {visible(str(path))}: it or its folder is read-only.")


def require_other_file(path: Path, source: Path) -> None:
    """Refuses to put a result in place of the input that it cannot be turned back into."""
    if path.exists() and source.exists() and path.samefile(source):
        raise InputError(
            f"Cannot write {visible(str(path))}: it is the input, which would be lost. Choose another name."
        )


@contextmanager
def replacing(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Streams that take the paths' places once all of them are safely on disk. A suffix in PACKERS packs one."""
    targets = [path.resolve() for path in paths]
    drafts = [target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part") for target in targets]
    try:
        with ExitStack() as stack:
            streams = []
            for path, draft in zip(paths, drafts, strict=True):
                require_destination(path)
                remove_abandoned_drafts(draft.parent, glob.escape(draft.name[1:-14]))
                streams.append(stack.enter_context(_durable(draft, PACKERS.get(path.suffix.lower(), nullcontext))))
            yield streams
        for draft, target in zip(drafts, targets, strict=True):
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {visible(str(paths[0]))}: {error.strerror or error}.") from None
    finally:
        for draft in drafts:
            if draft.exists():
                draft.unlink()


def remove_abandoned_drafts(folder: Path, name_pattern: str = "*") -> None:
    for other in folder.glob(f".{name_pattern}.{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > ABANDONED_SECONDS:
                other.unlink()


@contextmanager
def _durable(path: Path, pack: Callable[[BinaryIO], Any]) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        with pack(file) as stream:
            yield stream
        file.flush()
        os.fsync(file.fileno())
