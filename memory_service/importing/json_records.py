"""The records of a JSON or JSON Lines file, one at a time, each with its line."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, TextIO

import ijson
import orjson

from memory_service.importing.entries import (
    MAX_RECORD_CHARACTERS,
    TOO_LONG,
    WRONG_ENCODING,
    Rejected,
    has_undecoded_bytes,
    read_line,
)

_LINES_TO_TELL_BY = 10
_PIECE_CHARACTERS = 65_536
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_MAX_DEPTH = 100


@dataclass(frozen=True)
class Record:
    place: str
    value: Any


def read_records(file: TextIO) -> Iterator[Record | Rejected]:
    # Told by content, because Zendesk's `.json` export holds one ticket a line.
    one_a_line = _has_one_record_a_line(file)
    file.seek(0)
    return _read_lines(file) if one_a_line else _Document(file).records()


def _has_one_record_a_line(file: TextIO) -> bool:
    for _ in range(_LINES_TO_TELL_BY):
        line = file.readline(MAX_RECORD_CHARACTERS + 1).rstrip().lstrip("\ufeff")
        if line.endswith("[") or (line.startswith("[") and not line.endswith("]")):
            return False
        if line.startswith("{") and line.endswith("}"):
            return True
    return False


def _read_lines(file: TextIO) -> Iterator[Record | Rejected]:
    for number, line in enumerate(iter(lambda: read_line(file), ""), start=1):
        place = f"line {number}"
        if len(line) > MAX_RECORD_CHARACTERS:
            yield Rejected(place, TOO_LONG)
        elif has_undecoded_bytes(line):
            yield Rejected(place, WRONG_ENCODING)
        elif line := line.lstrip("\ufeff").strip():
            try:
                yield from _unwrap(place, orjson.loads(line))
            except orjson.JSONDecodeError as error:
                yield Rejected(place, f"isn't valid JSON: {error.msg}, at column {error.colno}")


def _unwrap(place: str, value: Any) -> Iterator[Record]:
    tickets = value.get("tickets") if isinstance(value, dict) else value
    if not isinstance(tickets, list):
        yield Record(place, value)
        return
    for position, ticket in enumerate(tickets, start=1):
        yield Record(f"{place}, ticket {position}", ticket)


class _Unreadable(Exception):
    """The document can't be followed any further."""


class _Document:
    """A list of tickets, `{"tickets": [...]}`, or tickets one after another."""

    def __init__(self, file: TextIO) -> None:
        self._line = 1
        self._offset = 0
        self._events = self._parse(file)

    def records(self) -> Iterator[Record | Rejected]:
        try:
            for event, value in self._events:
                if event == "start_array":
                    yield from self._list()
                elif event == "start_map":
                    yield from self._ticket_or_wrapper()
                else:
                    yield Record(f"line {self._line}", value)
        except _Unreadable as error:
            yield Rejected(f"line {self._line}", f"{error}. Nothing after it was read")

    def _list(self) -> Iterator[Record | Rejected]:
        for position in count(1):
            event, value = next(self._events)
            if event == "end_array":
                return
            place, limit = f"line {self._line}, ticket {position}", self._limit()
            ticket = self._build(event, value, limit)
            yield Rejected(place, TOO_LONG) if self._offset > limit else Record(place, ticket)

    def _ticket_or_wrapper(self) -> Iterator[Record | Rejected]:
        place, limit = f"line {self._line}", self._limit()
        fields, wraps = {}, False
        for event, key in self._events:
            if event == "end_map":
                break
            event, value = next(self._events)
            if key == "tickets" and event == "start_array":
                wraps = True
                yield from self._list()
                continue
            value = self._build(event, value, limit)
            if self._offset <= limit:
                fields[key] = value
        if not wraps:
            yield Rejected(place, TOO_LONG) if self._offset > limit else Record(place, fields)

    def _limit(self) -> int:
        return self._offset + MAX_RECORD_CHARACTERS

    def _build(self, event: str, value: Any, limit: int) -> Any:
        """The value that starts with this event. What lies past the limit is passed over."""
        builder, depth = ijson.ObjectBuilder(), 0
        while True:
            if self._offset <= limit:
                builder.event(event, value)
            depth += _DEPTH_CHANGES.get(event, 0)
            if depth == 0:
                return getattr(builder, "value", None)
            if depth > _MAX_DEPTH:
                raise _Unreadable(f"is nested more than {_MAX_DEPTH} levels deep")
            event, value = next(self._events)

    def _parse(self, file: TextIO) -> Iterator[tuple[str, Any]]:
        """The parser is fed a line at a time, since it counts no lines itself."""
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
        last_event, line_ended = 0, False
        while piece := file.readline(_PIECE_CHARACTERS):
            self._line += line_ended
            self._offset += len(piece)
            line_ended = piece.endswith("\n")
            if has_undecoded_bytes(piece):
                raise _Unreadable(WRONG_ENCODING)
            if self._offset - last_event > MAX_RECORD_CHARACTERS:
                raise _Unreadable(f"has a value that {TOO_LONG}")
            try:
                parser.send(piece.encode())
            # Their messages quote the text.
            except ijson.JSONError, UnicodeDecodeError:
                yield from events
                raise _Unreadable("isn't valid JSON") from None
            if events:
                last_event = self._offset
                yield from events
                events.clear()
        try:
            parser.close()
        except ijson.JSONError:
            if last_event:
                raise _Unreadable("the file ends before its JSON does") from None
