"""Retained items as tickets: one for each document."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

import orjson
from pydantic import ValidationError

from memory_service.errors import Invalid
from memory_service.fields import digest
from memory_service.hindsight.schemas import RetainItem, RetainRequest
from memory_service.tickets.schemas import Ticket

_SPEAKER = re.compile(r"^[ \t]*(customer|user|agent|assistant|system|tool):[ \t]*", re.I | re.M)
_AGENTS = {"agent", "assistant"}


def ticket_id_of(bank_id: str, document_id: str) -> str:
    """A document's id is unique only in its bank, and a ticket's in the whole store."""
    return f"bank-{digest(bank_id)[:12]}:{document_id}"


def document_id_of(bank_id: str, ticket_id: str | None) -> str | None:
    return ticket_id and ticket_id.removeprefix(ticket_id_of(bank_id, ""))


def as_tickets(bank_id: str, request: RetainRequest) -> list[Ticket]:
    documents: dict[str, list[RetainItem]] = defaultdict(list)
    for item in request.items:
        # An id made from the content lets a lost answer be retried without a duplicate.
        documents[item.document_id or digest(item.model_dump_json())[:16]].append(item)
    return [_ticket(bank_id, id, items, request.document_tags) for id, items in documents.items()]


def _ticket(bank_id: str, document_id: str, items: list[RetainItem], tags: list[str]) -> Ticket:
    ticket = {
        "id": ticket_id_of(bank_id, document_id),
        "customer": {"id": bank_id},
        "subject": next((item.context for item in items if item.context), None),
        "tags": sorted({*tags, *(tag for item in items for tag in item.tags)}),
        "messages": [
            {"at": item.timestamp, **turn} for item in items for turn in _turns(item.content)
        ],
    }
    try:
        return Ticket.model_validate(ticket)
    except ValidationError as error:
        rule = error.errors()[0]["msg"].removeprefix("Value error, ")
        detail = f"items: a document can't be stored as a ticket: {rule}. Nothing was stored."
        raise Invalid(detail, field="items") from None


def _turns(content: str) -> list[dict[str, Any]]:
    """Split a transcript by speaker, or an agent's words would become the customer's facts."""
    with suppress(orjson.JSONDecodeError):
        turns = orjson.loads(content)
        if turns and isinstance(turns, list) and all(map(_is_turn, turns)):
            return turns
    labels = {label.lower() for label in _SPEAKER.findall(content)}
    if not labels & _AGENTS:
        return [{"role": "customer", "text": content}]
    return _split(content, customer="customer" if "customer" in labels else "user")


def _split(transcript: str, customer: str) -> list[dict[str, Any]]:
    turns: list[tuple[str, list[str]]] = []
    for line in transcript.strip().splitlines():
        labelled = _SPEAKER.match(line)
        role = labelled[1].lower() if labelled else None
        # In a customer's turn, `System: Ubuntu 22.04` and `User: root` are details.
        is_detail = turns and turns[-1][0] == customer and role not in (customer, *_AGENTS)
        if labelled and role and not is_detail:
            turns.append((role, [line[labelled.end() :]]))
        elif turns:
            turns[-1][1].append(line)
        else:
            turns.append((customer, [line]))
    return [{"role": role, "text": "\n".join(lines).strip()} for role, lines in turns]


def _is_turn(turn: object) -> bool:
    return isinstance(turn, dict) and "role" in turn and bool(turn.keys() & {"content", "text"})
