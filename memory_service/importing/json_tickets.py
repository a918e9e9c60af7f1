"""Tickets from JSON records: our own, or those of Zendesk's export."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, TextIO

from memory_service.faults import describe_faults
from memory_service.helpdesks.zendesk import exported_ticket
from memory_service.importing import values
from memory_service.importing.columns import FIELDS, may_mark_notes
from memory_service.importing.dates import read_time
from memory_service.importing.entries import DateOrder, Entry, Found, Rejected, Skipped
from memory_service.importing.json_records import Record, read_records
from memory_service.tickets.schemas import Ticket


def read_json(file: TextIO, date_order: DateOrder | None) -> Iterator[Entry]:
    for record in read_records(file):
        yield _entry(record, date_order) if isinstance(record, Record) else record


def _entry(record: Record, date_order: DateOrder | None) -> Entry:
    try:
        ticket = _ticket(record.value, date_order)
    except ValueError as error:
        return Rejected(record.place, describe_faults(error))
    return Found(record.place, ticket) if ticket else Skipped()


def _ticket(fields: Any, date_order: DateOrder | None) -> Ticket | None:
    if not isinstance(fields, dict):
        raise ValueError("a ticket must be a JSON object")
    if "messages" not in fields and isinstance(fields.get("ticket"), dict):
        fields = fields["ticket"] | fields
    if "messages" not in fields and fields.keys() & {"comments", "requester_id", "requester"}:
        return exported_ticket(fields)

    as_time = partial(read_time, order=date_order)
    _respell(fields, "", closed_at=as_time, outcome=values.read_outcome)
    if isinstance(fields.get("messages"), list):
        for position, message in enumerate(fields["messages"]):
            if isinstance(message, dict):
                _mark_private(message, f"messages.{position}.")
                _respell(message, f"messages.{position}.", at=as_time, role=values.read_role)
    return Ticket.model_validate(fields)


def _respell(fields: dict[str, Any], path: str, **readers: Callable[[str], Any]) -> None:
    """Accept the spellings that a CSV file may have."""
    for name, reader in readers.items():
        if isinstance(text := fields.get(name), str):
            blank = values.is_blank(text)
            fields[name] = None if blank else values.read_field(path + name, text, reader)


def _mark_private(message: dict[str, Any], path: str) -> None:
    """A flag under another name, such as `"public": false`, must not be dropped as unknown."""
    marks = [values.marks_note(str(message.get("role")))]
    for key, value in message.items():
        field = _privacy_field(key)
        if field and (field == "public" or not values.is_blank(str(value))):
            marks.append(values.read_field(path + key, str(value), values.PRIVACY_READERS[field]))
        elif not field and isinstance(value, bool) and may_mark_notes(key):
            raise ValueError(f"{path}{key[:64]} may mark a private note. Call it private or public")
    message["private"] = any(marks)


@lru_cache(maxsize=256)
def _privacy_field(key: str) -> str | None:
    name = values.folded(key)
    return next((field for field in values.PRIVACY_READERS if name in FIELDS[field]), None)
