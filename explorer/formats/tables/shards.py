"""A table that is spread over several files."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

import pyarrow as pa

from explorer.errors import InputError, quoted
from explorer.formats.reading import Reading
from explorer.formats.tables.table_file import Piece, TableFile
from explorer.progress import Status
from explorer.streams import Place, Source, naming, open_source

OpenTable = Callable[[Source, Reading], AbstractContextManager[TableFile]]


def one_table(shards: dict[Place, dict[str, str]], open_table: OpenTable, reading: Reading) -> TableFile:
    """Each shard comes with the columns that its folders' names give it, as `year=2020` does."""

    def pieces() -> Iterator[Piece]:
        for done, (place, partition) in enumerate(shards.items()):

            def progress(status: Status, done: int = done) -> None:
                reading.progress(Status(status.text, (done + (status.fraction or 0)) / len(shards)))

            with open_source(place) as source, open_table(source, replace(reading, progress=progress)) as shard:
                whole.format, whole.is_raw, whole.has_header = shard.format, shard.is_raw, shard.has_header
                yield from (partial(parse, piece, place, partition) for piece in shard.pieces)

    def parse(piece: Piece, place: Place, partition: dict[str, str]) -> pa.Table:
        with naming(place):
            table = piece()
            first = first_names.setdefault("", set(table.column_names))
            # Records may leave keys out, but a shard with other columns belongs to another table.
            if not whole.format.startswith("json") and (odd := first ^ set(table.column_names)):
                raise InputError(f"its columns differ from the first shard's, by {quoted(min(odd))}. Open it alone.")
        for name, value in partition.items():
            if name not in table.column_names:
                table = table.append_column(name, pa.repeat(unquote(value), len(table)))
        return table

    first_names: dict[str, set[str]] = {}
    whole = TableFile("", pieces())
    return whole
