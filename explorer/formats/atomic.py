"""Writing that replaces a file whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from explorer.errors import InputError, visible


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
    """Streams that take the paths' places once all of them are safely on disk. A `.gz` path is compressed."""
    targets = [path.resolve() for path in paths]
    drafts = [target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part") for target in targets]
    try:
        with ExitStack() as stack:
            streams = []
            for path, draft in zip(paths, drafts, strict=True):
                require_destination(path)
                streams.append(stack.enter_context(_durable(draft, compress=path.suffix.lower() == ".gz")))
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


@contextmanager
def _durable(path: Path, compress: bool) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        if compress:
            with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file
        file.flush()
        os.fsync(file.fileno())
