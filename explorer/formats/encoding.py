"""The text that is not UTF-8, as Excel and old editors save it: in the computer's own code page."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from explorer.errors import quoted
from explorer.formats.options import Choice
from explorer.formats.reading import Reading
from explorer.formats.spreadsheet import as_written
from explorer.texts import as_text, is_utf8

CODE_PAGES = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Western European, Mac",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
# With fewer bytes outside ASCII than this, the code pages cannot be told apart.
ENOUGH_BYTES = 60
SAMPLE_CELLS = 5000


def decoded(table: pa.Table, reading: Reading) -> pa.Table:
    """A table of raw bytes, whose names hold one byte a character, as text."""
    names = pa.array([name.encode("latin-1") for name in table.column_names], pa.large_binary())
    columns = [column.combine_chunks().cast(pa.large_binary()) for column in table.columns]
    encoding = reading.options.encoding or encoding_of([names, *columns], reading)
    return pa.table(
        [as_text(column, encoding) for column in columns], names=as_written(as_text(names, encoding)).to_pylist()
    )


def encoding_of(columns: list[pa.Array], reading: Reading) -> str:
    every = pa.concat_arrays(columns)
    if is_utf8(every):
        return "utf-8"
    cells = every.filter(pc.invert(pc.string_is_ascii(every.view(pa.large_string()))))[:SAMPLE_CELLS].to_pylist()
    broken = [cell for cell in cells if "\ufffd" in cell.decode(errors="replace")]
    # A few labels that were cut inside a character do not make the rest any less UTF-8.
    if 2 * len(broken) <= len(cells):
        return "utf-8"
    import chardet

    sample = b"\n".join(broken)
    candidates = list(CODE_PAGES)[1:] if len(re.findall(rb"[\x80-\xff]", sample)) >= ENOUGH_BYTES else ["cp1252"]
    encoding = (chardet.detect(sample, include_encodings=candidates)["encoding"] or "utf-8").lower()
    example = quoted(broken[0].decode(encoding, "replace"))
    reading.choices.append(Choice("encoding", CODE_PAGES, encoding.replace("windows-", "cp")))
    reading.mention_alternative("encoding", f"It is not UTF-8, and was read as {encoding}, which gives {example}.")
    return encoding
