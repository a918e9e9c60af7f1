"""What a source yields for each ticket or row, and how files are to be read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TextIO

from memory_service.tickets.schemas import Ticket

MAX_RECORD_CHARACTERS = 16_000_000
"""One CSV row or JSON ticket, with the fields that aren't read."""

TOO_LONG = f"is longer than {MAX_RECORD_CHARACTERS:,} characters"
WRONG_ENCODING = "has bytes of another encoding. Name it, as in --encoding cp1252 or utf-16"

DateOrder = Literal["dmy", "mdy"]

_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Found:
    place: str
    ticket: Ticket


@dataclass(frozen=True)
class Rejected:
    place: str
    cause: str
    """Holds no ticket text."""


@dataclass(frozen=True)
class Skipped:
    """A helpdesk's ticket that is unfinished, or has nothing to learn."""


Entry = Found | Rejected | Skipped


@dataclass(frozen=True)
class FileOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """A CSV header, and the field that its column holds."""
    date_order: DateOrder | None = None
    encoding: str = "utf-8-sig"


def has_undecoded_bytes(text: str) -> bool:
    """Files are opened with `surrogateescape`, so that a bad byte spoils only its own row."""
    return not text.isascii() and _UNDECODED.search(text) is not None


def read_line(file: TextIO) -> str:
    """The next line. One past the limit is cut just after it, and its rest is passed over."""
    line = rest = file.readline(MAX_RECORD_CHARACTERS + 1)
    while len(rest) > MAX_RECORD_CHARACTERS and not rest.endswith("\n"):
        rest = file.readline(MAX_RECORD_CHARACTERS + 1)
    return line
