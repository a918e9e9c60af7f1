"""Brings each ticket's rows together on disk, however far apart they are in the file."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from memory_service.importing.entries import MAX_RECORD_CHARACTERS
from memory_service.tickets.schemas import MAX_MESSAGES

Cells = dict[str, str]
"""A row's fields, without the blank ones."""


@dataclass(frozen=True)
class Group:
    line: int
    rows: list[tuple[int, Cells]] | None
    """None if they are too many, or too large, to be one ticket."""
    bad_line: int | None


class Spill:
    def __init__(self) -> None:
        # With no name, SQLite makes a private temporary file and unlinks it at once.
        self._db = sqlite3.connect("")
        self._db.executescript(
            """
            PRAGMA journal_mode = OFF;
            CREATE TABLE rows (line INTEGER PRIMARY KEY, ticket TEXT, size INTEGER, cells BLOB);
            CREATE INDEX by_ticket ON rows (ticket, line, size);
            CREATE TABLE spoilt (ticket TEXT PRIMARY KEY, line INTEGER);
            """
        )

    def add(self, ticket: str, line: int, cells: Cells) -> None:
        packed = orjson.dumps(cells)
        self._db.execute(
            "INSERT INTO rows VALUES (?, ?, ?, ?)", (line, ticket, len(packed), packed)
        )

    def spoil(self, ticket: str, line: int) -> None:
        """Record that the ticket has lost a row."""
        self._db.execute("INSERT OR IGNORE INTO spoilt VALUES (?, ?)", (ticket, line))

    def groups(self) -> Iterator[Group]:
        """In the order of their first rows."""
        tickets = self._db.execute(
            "SELECT ticket, min(line) AS first, count(*), sum(size),"
            " (SELECT line FROM spoilt WHERE spoilt.ticket = rows.ticket)"
            " FROM rows GROUP BY ticket ORDER BY first"
        )
        for ticket, line, count, size, bad_line in tickets:
            fits = count <= MAX_MESSAGES and size <= MAX_RECORD_CHARACTERS
            yield Group(line, self._rows(ticket) if fits else None, bad_line)

    def _rows(self, ticket: str) -> list[tuple[int, Cells]]:
        found = self._db.execute(
            "SELECT line, cells FROM rows WHERE ticket = ? ORDER BY line", (ticket,)
        )
        return [(line, orjson.loads(cells)) for line, cells in found]

    def close(self) -> None:
        self._db.close()
