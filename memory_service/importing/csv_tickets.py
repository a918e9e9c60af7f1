"""Tickets from a CSV file with one message a row. A ticket goes in whole or not at all."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from pydantic import ValidationError

from memory_service.faults import describe_faults
from memory_service.importing import values
from memory_service.importing.columns import Columns
from memory_service.importing.csv_rows import Row, find_header, read_rows
from memory_service.importing.csv_spill import Cells, Group, Spill
from memory_service.importing.dates import read_time, shown_order
from memory_service.importing.entries import (
    TOO_LONG,
    DateOrder,
    Entry,
    FileOptions,
    Found,
    Rejected,
    has_undecoded_bytes,
)
from memory_service.tickets.schemas import MAX_MESSAGES, Message, Ticket

Readers = dict[str, Callable[[str], Any]]
Fields = dict[str, Any]

_CUSTOMER = {
    "id": "customer_id",
    "name": "customer_name",
    "email": "customer_email",
    "organization": "organization",
}


def read_csv(file: TextIO, options: FileOptions, note: Callable[[str], None]) -> Iterator[Entry]:
    header = find_header(file, options.columns)
    if header.columns.unread:
        note(f"Columns not read: {', '.join(map(repr, header.columns.unread))}")
    with contextlib.closing(Spill()) as spill:
        orders: set[DateOrder] = set()
        yield from _sort_rows(read_rows(file, header), header.columns, spill, orders)
        order = options.date_order or (orders.pop() if len(orders) == 1 else None)
        readers = _readers(order)
        for group in spill.groups():
            yield from _read_group(group, header.columns, readers)


def _sort_rows(
    rows: Iterable[Row], columns: Columns, spill: Spill, orders: set[DateOrder]
) -> Iterator[Rejected]:
    """File each row under its ticket, and add the day and month orders that dates prove."""
    above: Cells = {}
    stray: tuple[int, Cells] | None = None
    for row in rows:
        cells = _cells(row, columns)
        try:
            ticket = _ticket_of(row, cells, columns)
        except ValueError as error:
            yield Rejected(f"line {row.line}", str(error))
            if "ticket_id" in cells:
                spill.spoil(values.without_point(cells["ticket_id"]), row.line)
            if not (row.fault and "ticket_id" in cells and _has_role(cells)):
                stray = row.line, cells
                _spoil_neighbour(spill, above, *stray)
            continue
        above = {
            **(above if above.get("ticket_id") == ticket else {}),
            **cells,
            "ticket_id": ticket,
        }
        if stray and _has_role(stray[1]):
            _spoil_neighbour(spill, above, *stray)
        stray = None
        orders.update(
            filter(None, (shown_order(cells.get(key, "")) for key in ("at", "closed_at")))
        )
        spill.add(ticket, row.line, cells)


def _cells(row: Row, columns: Columns) -> Cells:
    present = {
        field: row.cells[position].strip()
        for field, position in columns.positions.items()
        if position < len(row.cells)
    }
    return {
        field: cell
        for field, cell in present.items()
        if (field == "text" or not values.is_blank(cell)) and not has_undecoded_bytes(cell)
    }


def _ticket_of(row: Row, cells: Cells, columns: Columns) -> str:
    if row.fault:
        raise ValueError(f"the row {row.fault}")
    ticket: str = _read_cell("ticket_id", cells, columns, values.read_id)
    return ticket


def _has_role(cells: Cells) -> bool:
    """Tells a row from the rest of a message that an unquoted line break cut off."""
    try:
        values.read_role(cells.get("role", ""))
    except ValueError:
        return False
    return True


def _spoil_neighbour(spill: Spill, neighbour: Cells, line: int, stray: Cells) -> None:
    """A bad row without a ticket may belong to the one beside it, unless the customer differs."""
    customers = {cells.get("customer_id") for cells in (neighbour, stray)} - {None}
    if neighbour and not (_has_role(stray) and len(customers) > 1):
        spill.spoil(neighbour["ticket_id"], line)


def _readers(order: DateOrder | None) -> Readers:
    return {
        "ticket_id": values.read_id,
        "customer_id": values.read_id,
        "message_id": values.without_point,
        "tags": values.read_tags,
        "outcome": values.read_outcome,
        "role": values.read_role,
        "at": partial(read_time, order=order),
        "closed_at": partial(read_time, order=order),
        **values.PRIVACY_READERS,
    }


def _read_cell(field: str, cells: Cells, columns: Columns, reader: Callable[[str], Any]) -> Any:
    header = columns.headers[columns.positions[field]]
    if field not in cells:
        raise ValueError(f"{header}: is empty")
    return values.read_field(header, cells[field], reader)


def _read_group(group: Group, columns: Columns, readers: Readers) -> Iterator[Entry]:
    place = f"line {group.line}"
    if group.rows is None:
        yield Rejected(place, f"the ticket has over {MAX_MESSAGES:,} rows, or {TOO_LONG}")
        return
    rows: list[Fields] = []
    customer, bad_line = None, group.bad_line
    for line, cells in group.rows:
        try:
            row = _read_row(cells, columns, readers)
            customer = customer or row.get("customer_id")
            if row.get("customer_id", customer) != customer:
                raise ValueError("an earlier row of this ticket names another customer")
            rows.append(row)
        except ValueError as error:
            bad_line = bad_line or line
            yield Rejected(f"line {line}", describe_faults(error))
    if not rows:
        return
    if bad_line:
        yield Rejected(place, f"its ticket is left out, as it would lack line {bad_line}")
        return
    try:
        yield Found(place, _ticket(rows))
    except ValidationError as error:
        yield Rejected(place, describe_faults(error))


def _read_row(cells: Cells, columns: Columns, readers: Readers) -> Fields:
    """The row's fields, and the `message` that they make."""
    # An empty `public` cell could mean either.
    row = {
        field: _read_cell(field, cells, columns, readers.get(field, str))
        for field in columns.positions
        if field in cells or field in ("role", "public")
    }
    row["message"] = Message(
        id=row.get("message_id"),
        role=row["role"],
        text=row["text"],
        author=row.get("author"),
        at=row.get("at"),
        private=values.marks_note(cells["role"]) or any(map(row.get, values.PRIVACY_READERS)),
    )
    return row


def _ticket(rows: list[Fields]) -> Ticket:
    if all("at" in row for row in rows):
        rows = sorted(rows, key=lambda row: row["message"].at)
    first = {field: value for row in reversed(rows) for field, value in row.items()}
    last = {field: value for row in rows for field, value in row.items()}
    return Ticket.model_validate(
        {
            "id": first["ticket_id"],
            "customer": {key: first[field] for key, field in _CUSTOMER.items() if field in first},
            "subject": first.get("subject"),
            "tags": last.get("tags"),
            "outcome": last.get("outcome"),
            "closed_at": last.get("closed_at"),
            "messages": [row["message"] for row in rows],
        }
    )
