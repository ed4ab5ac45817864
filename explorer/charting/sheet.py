"""A space as the columns of a table, read a cell at a time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.arrays import Array
from explorer.charting.paint import Districts
from explorer.columns import column_text, has_text
from explorer.errors import shortened, visible
from explorer.formats.spreadsheet import as_lines
from explorer.progress import Progress, silent
from explorer.space import Space

LONGEST_CELL = 300


class Sheet:
    """Its first column is the row's number."""

    def __init__(self, space: Space, districts: Districts | None) -> None:
        self.space = space
        self._searched = [space.labels.arrow, *space.metadata.columns]
        self._columns = [None, *self._searched]
        self.headings = ["Row", "Label", *map(shortened, space.metadata.column_names)]
        if districts and districts.terms:
            regions = districts.regions
            names = pa.array([*map(districts.name, regions.owners[-1, :-1].tolist()), ""])
            self._columns.append(pa.DictionaryArray.from_arrays(regions.homes, names))
            self.headings.append("Region")

    def is_numeric(self, column: int) -> bool:
        values = self._columns[column]
        return values is None or pa.types.is_integer(values.type) or pa.types.is_floating(values.type)

    def text(self, row: int, column: int) -> str:
        values = self._columns[column]
        text = f"{row + 1:,}" if values is None else column_text(values[row : row + 1])[0].as_py()
        return text and shortened(text, LONGEST_CELL)

    def in_order(self, rows: Array, column: int, descending: bool, *, progress: Progress = silent) -> Array:
        """Text sorts without regard to case, and missing values come last."""
        if (values := self._columns[column]) is None or (column == 1 and self.space.is_numbered):
            return rows[::-1] if descending else rows
        values = values.take(rows)
        if not (self.is_numeric(column) or pa.types.is_temporal(values.type) or pa.types.is_decimal(values.type)):
            values = pc.utf8_lower(column_text(values))
            values = pc.if_else(pc.equal(values, ""), None, values)
        elif pa.types.is_float16(values.type):
            values = values.cast(pa.float32())
        return rows[pc.array_sort_indices(values, "descending" if descending else "ascending").to_numpy()]

    def matching(self, text: str, *, progress: Progress = silent) -> Array:
        """The rows with the text in their label or in any metadata column."""
        found = np.zeros(len(self.space), bool)
        for values in self._searched:
            found |= has_text(values, text)
        return np.flatnonzero(found)

    def copied(self, rows: Array, *, progress: Progress = silent) -> str:
        columns = [
            (rows + 1).tolist() if values is None else self._cells(values.take(rows), self.is_numeric(column))
            for column, values in enumerate(self._columns)
        ]
        return as_lines([self.headings, *zip(*columns, strict=True)])

    @staticmethod
    def _cells(values: pa.Array, is_numeric: bool) -> list[object]:
        if is_numeric:
            return ["" if value is None else value for value in values.to_pylist()]
        return [text and visible(text) for text in column_text(values).to_pylist()]
