"""Which column of a CSV file holds which field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from memory_service.errors import Invalid
from memory_service.importing.values import folded

IGNORE = "ignore"

# Beside its own name, the headers that each field goes by, the likeliest first.
_HEADERS = {
    "ticket_id": "ticket number, ticket no, ticket, conversation id, thread id, case id,"
    " case number, id",
    "customer_id": "requester id, contact id, client id, customer number, customer email,"
    " requester email, contact email",
    "customer_name": "requester name, contact name, client name, customer, requester",
    "customer_email": "requester email, contact email, client email",
    "organization": "customer organization, organisation, company, company name",
    "subject": "ticket subject, title",
    "tags": "ticket tags, labels",
    "outcome": "ticket status, status",
    "closed_at": "solved at, resolved at, closed, closed date",
    "message_id": "comment id",
    "role": "author role, sender role, message role, author type, sender type, direction",
    "author": "author name, sender name, sender",
    "text": "message text, message body, comment body, body, message, comment, content",
    "at": "sent at, message at, message time, timestamp, created at, datetime, date, created, time",
    "private": "is private, internal, is internal, private note, internal note, is note",
    "public": "is public, visibility",
    "type": "message type, comment type, part type, kind",
}
FIELDS = {
    field: [folded(header) for header in (field, *others.split(","))]
    for field, others in _HEADERS.items()
}
REQUIRED = ("ticket_id", "customer_id", "role", "text")
_ABOUT_PRIVACY = re.compile("priva|internal|public|visib|confidential|hidden")


@dataclass(frozen=True)
class Columns:
    headers: list[str]
    positions: dict[str, int]
    """Each field's column."""
    unread: list[str]
    """Headers that name no field and weren't ignored on purpose."""

    @property
    def missing(self) -> list[str]:
        return [field for field in REQUIRED if field not in self.positions]

    def require_sound(self, chosen: Mapping[str, str]) -> None:
        """Stop where reading on could lose a field, or make a private note public."""
        names = [folded(header) for header in self.headers]
        for header in chosen:
            if folded(header) not in names:
                raise Invalid(f"--column names {header!r}, and the file has no such column.")
        for position in self.positions.values():
            if names.count(names[position]) > 1:
                raise Invalid(f"Two columns are called {self.headers[position]!r}. Rename one.")
        for header in self.unread:
            if may_mark_notes(header):
                raise Invalid(
                    f"The column {header!r} may mark private notes. Say what it holds with"
                    f" --column 'private={header}' or --column 'public={header}', or pass"
                    f" --column '{IGNORE}={header}'."
                )


def may_mark_notes(name: str) -> bool:
    return _ABOUT_PRIVACY.search(folded(name)) is not None


def parse_choices(choices: list[str]) -> dict[str, str]:
    """Headers and their fields, from `FIELD=HEADER` options."""
    known = {folded(field): field for field in (*FIELDS, IGNORE)}
    chosen = {}
    for choice in choices:
        field, _, header = choice.partition("=")
        if folded(field) not in known or not folded(header):
            fields = ", ".join(known.values())
            raise Invalid(f"--column takes FIELD=HEADER, where FIELD is one of {fields}.")
        chosen[header] = known[folded(field)]
    return chosen


def match_columns(row: list[str], chosen: Mapping[str, str]) -> Columns:
    headers = [cell.strip() for cell in row]
    while headers and not headers[-1]:
        headers.pop()
    free = {folded(header): position for position, header in enumerate(headers)}
    positions = {
        field: free.pop(folded(header))
        for header, field in chosen.items()
        if folded(header) in free
    }
    positions.pop(IGNORE, None)
    for field, names in FIELDS.items():
        if field not in positions and (name := next(filter(free.__contains__, names), None)):
            positions[field] = free[name]
    read = set(positions.values())
    unread = [headers[position] for name, position in free.items() if name and position not in read]
    return Columns(headers, positions, unread)
