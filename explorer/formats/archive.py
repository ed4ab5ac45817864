"""A zip archive as a folder. Nothing is unpacked by its own name, so no member can land anywhere."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from explorer.errors import InputError
from explorer.streams import Source


def recognises(source: Source) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def open_archive(source: Source) -> Iterator[zipfile.Path]:
    with source.as_file() as path:
        try:
            archive = zipfile.ZipFile(path)
        except (NotImplementedError, ValueError) as error:
            raise zipfile.BadZipFile(error) from None
        with archive:
            if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                raise InputError("it is an Office file, such as .xlsx or .docx. Save it as CSV or as text.")
            yield zipfile.Path(archive)
