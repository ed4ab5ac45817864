"""File -> Space and Space -> file. Readers are chosen by content and writers by suffix."""

from explorer.formats.loading import load
from explorer.formats.saving import WRITERS, save, write, writer_for

__all__ = ["WRITERS", "load", "save", "write", "writer_for"]
