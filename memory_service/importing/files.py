"""Opens a file with the reader for its format."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from memory_service.errors import Invalid
from memory_service.importing.csv_tickets import read_csv
from memory_service.importing.entries import Entry, FileOptions
from memory_service.importing.json_tickets import read_json

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_FIRST_CHARACTERS = 1024


def read_file(
    path: Path, content: BinaryIO, options: FileOptions, note: Callable[[str], None]
) -> Iterator[Entry]:
    """Raises `Invalid` when nothing in the file can be read."""
    try:
        file = io.TextIOWrapper(content, options.encoding, errors="surrogateescape")
        start = file.read(_FIRST_CHARACTERS).lstrip()
        file.seek(0)
        if "\0" in start[:8] or start.startswith(("PK\x03\x04", "\x1f")):
            raise Invalid(
                "The file isn't text in this encoding. Unpack an archive, save a workbook as"
                " CSV, or name the encoding, as in --encoding utf-16."
            )
        suffix = path.suffix.lower()
        looks_like_json = start.startswith(("{", "[")) and suffix not in _TABLE_SUFFIXES
        if looks_like_json or suffix in _JSON_SUFFIXES:
            yield from read_json(file, options.date_order)
        else:
            yield from read_csv(file, options, note)
    except UnicodeError:
        raise Invalid(f"The file isn't in the encoding {options.encoding}.") from None
