"""The header and rows of a CSV file, as spreadsheets save it."""

import csv
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TextIO

from memory_service.errors import Invalid
from memory_service.importing.columns import Columns, match_columns
from memory_service.importing.entries import (
    MAX_RECORD_CHARACTERS,
    TOO_LONG,
    WRONG_ENCODING,
    has_undecoded_bytes,
    read_line,
)
from memory_service.importing.summary import counted

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_LONGEST_HEADER = 100_000


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    columns: Columns


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    fault: str | None = None
    """Why the cells can't be trusted."""


def find_header(file: TextIO, chosen: Mapping[str, str]) -> Header:
    """Read past titles, to the first line that names the required columns with some separator."""
    nearest = Header(0, ",", match_columns([], chosen))
    for line in range(1, _HEADER_WITHIN_LINES + 1):
        text = file.readline(_LONGEST_HEADER)
        for separator in _SEPARATORS:
            header = Header(line, separator, match_columns(_split(text, separator), chosen))
            if not header.columns.missing:
                header.columns.require_sound(chosen)
                return header
            if len(header.columns.positions) > len(nearest.columns.positions):
                nearest = header
    missing = nearest.columns.missing
    where = f"The header on line {nearest.line} has no" if nearest.line else "No header has a"
    raise Invalid(
        f"{where} column for {', '.join(missing)}."
        f" Name yours, as in --column '{missing[0]}=Your header'."
    )


def read_rows(file: TextIO, header: Header) -> Iterator[Row]:
    lines = _Lines(file)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    line = header.line + 1
    while True:
        lines.begin_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cause = TOO_LONG if lines.overlong else "has a quote that is unclosed or stray"
            for text in lines.abandon_row():
                yield Row(line, _split(text[:_LONGEST_HEADER], header.separator), cause)
                line += 1
            continue
        if any(map(str.strip, cells)) and not _repeats(cells, header):
            yield Row(line, cells, _fault(cells, header.columns))
        line += len(lines.taken)


def _split(text: str, separator: str) -> list[str]:
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _repeats(cells: list[str], header: Header) -> bool:
    """Files that were joined have a header each."""
    return all(
        cell.strip("\ufeff ") == name
        for cell, name in zip(cells, header.columns.headers, strict=False)
    )


def _fault(cells: list[str], columns: Columns) -> str | None:
    width = len(columns.headers)
    if len(cells) <= max(columns.positions.values()) or any(map(str.strip, cells[width:])):
        return f"has {counted(len(cells), 'cell')} where the header has {width}"
    if any(has_undecoded_bytes(cells[position]) for position in columns.positions.values()):
        return WRONG_ENCODING
    return None


class _Lines:
    """Feeds the CSV reader, and takes back the good lines that an unclosed quote swallowed."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._returned: deque[str] = deque()
        self.begin_row()

    def begin_row(self) -> None:
        self.taken: list[str] = []
        self.overlong = False
        self._size = 0
        self._read_before = len(self._returned)

    def abandon_row(self) -> list[str]:
        """The lines that are lost. A line is given back only once, which keeps reading linear."""
        lost = max(self._read_before, 1)
        self._returned.extend(self.taken[lost:])
        return self.taken[:lost]

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        text = self._returned.popleft() if self._returned else read_line(self._file)
        if not text:
            raise StopIteration
        self.taken.append(text)
        self._size += len(text)
        if self._size > MAX_RECORD_CHARACTERS:
            self.overlong = len(self.taken) == 1
            raise csv.Error
        return text
