"""What a reader can be told, and the choices that a file can leave open."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from explorer.errors import InputError, quoted, require_number


def option(meaning: str, default: Any = None) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class ReadOptions:
    member: str | None = option("which file of a zip archive or a folder to open")
    tensor: str | None = option("which array to open, in a file that has several")
    vector_column: str | None = option("a table's vector column, or its columns as FIRST:LAST or A,B,C")
    label_column: str | None = option("a table's label column")
    key: str | None = option("the metadata column whose values name the rows")
    encoding: str | None = option("the encoding of a table that is not UTF-8, such as cp1250")
    first_rows: int | None = option("open only this many rows")
    numbers_in_labels: bool = option("read a row's surplus numbers as its label, as in 'windows 98'", False)

    def __post_init__(self) -> None:
        if self.first_rows is not None:
            require_number("first_rows", self.first_rows, 1, 2**40, whole=True)
        try:
            b"-".decode(self.encoding or "utf-8", "replace")
        except LookupError:
            raise InputError(f"{quoted(str(self.encoding))} is not an encoding. Name one such as cp1252.") from None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None and value is not False}


MEANINGS: dict[str, str] = {each.name: each.metadata["meaning"] for each in fields(ReadOptions)}


class Choice(NamedTuple):
    option: str
    # A few words on each value that the option could take.
    values: Mapping[str, str]
    chosen: str | None


class ChoiceError(InputError):
    """The file can be read in several ways, and an option must say which."""
