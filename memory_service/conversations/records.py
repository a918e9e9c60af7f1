"""Conversation records in the ledger. Every look-up is under one customer."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, insert, select, update

from memory_service.conversations.messages import Json, calls_of, is_instruction, text_of
from memory_service.conversations.routing import Handover
from memory_service.conversations.schemas import Conversation, OutcomeReport
from memory_service.conversations.tables import conversations
from memory_service.customers.identity import ensure_customer
from memory_service.errors import NotFound
from memory_service.fields import now
from memory_service.ledger.tables import customers

_MAX_HIDDEN_HANDOVERS = 1000
_RETRY_WINDOW = timedelta(minutes=5)

_OF_CUSTOMER: Select[Any] = (
    select(conversations)
    .join(customers)
    .where(customers.c.id == bindparam("customer_id"))
    .order_by(conversations.c.pk.desc())
)
_LATEST = _OF_CUSTOMER.where(conversations.c.id == bindparam("conversation_id")).limit(1)


@dataclass(frozen=True)
class Spending:
    """What one reply adds to its conversation's record."""

    model_calls: int
    tokens_sent: int
    tokens_saved: int
    first_token_ms: float
    replies: int = 1


class Thread:
    """One request's place in a conversation."""

    def __init__(self, customer_id: str, messages: list[Json], given_id: str | None) -> None:
        spoken = [message for message in messages if not is_instruction(message)]
        roles = [message["role"] for message in spoken]
        opening = roles.index("user") + 1 if "user" in roles else 0
        self._customer_id = customer_id
        self._digests = _digests(customer_id, spoken)
        self._may_be_new = given_id is None and not {"assistant", "tool"} & {*roles[opening:]}
        self._began = now()
        self._pk: int | None = None
        self.id = given_id or self._digests[opening]
        self.position = len(spoken)

    def resume(self, db: Connection) -> list[Handover]:
        """The hidden hand-overs that led up to this request."""
        record = self._record(db)
        if record is None:
            return []
        self._pk = record.pk
        # An edited history undoes those after the edit, and a retry those of the reply it repeats.
        return [
            Handover(**stored["handover"])
            for stored in record.hidden_handovers
            if stored["handover"]["position"] < self.position
            and stored["digest"] == self._digests[stored["handover"]["position"]]
        ]

    def save(
        self,
        db: Connection,
        spending: Spending,
        *,
        agent: str | None,
        handovers: int,
        hidden: Sequence[Handover],
    ) -> None:
        record = self._record(db)
        if record is None and self._pk is not None:
            # The customer was erased while the reply ran.
            return
        state = {
            "messages": self.position,
            "agent": agent,
            "handovers": handovers,
            "hidden_handovers": self._merged(record.hidden_handovers if record else [], hidden),
            "duration_seconds": (now() - self._started(record)).total_seconds(),
        }
        if record is None:
            owner = {"customer_pk": ensure_customer(db, self._customer_id), "id": self.id}
            values = {**owner, "started_at": self._began, **state, **asdict(spending)}
            db.execute(insert(conversations), values)
        else:
            sums = {name: getattr(record, name) + more for name, more in asdict(spending).items()}
            db.execute(update(conversations).where(conversations.c.pk == record.pk), state | sums)

    def _record(self, db: Connection) -> Row[Any] | None:
        record = _latest(db, self._customer_id, self.id)
        if record is None or not self._may_be_new:
            return record
        # The same opening again is either a retry or another conversation.
        is_recent = self._began - record.started_at < _RETRY_WINDOW
        is_retry = is_recent and record.messages == self.position and not record.outcome
        return record if is_retry else None

    def _started(self, record: Row[Any] | None) -> datetime:
        return record.started_at if record else self._began

    def _merged(self, stored: list[Json], hidden: Sequence[Handover]) -> list[Json]:
        digest = self._digests[self.position]
        others = [one for one in stored if one["digest"] != digest]
        new = [{"digest": digest, "handover": asdict(handover)} for handover in hidden]
        return (others + new)[-_MAX_HIDDEN_HANDOVERS:]


def report_outcome(db: Connection, conversation_id: str, report: OutcomeReport) -> Conversation:
    record = _latest(db, report.customer_id, conversation_id)
    if record is None:
        raise NotFound("This customer has no conversation with that id.")
    reported = report.model_dump(include={"outcome", "rating"}, exclude_none=True)
    db.execute(update(conversations).where(conversations.c.pk == record.pk), reported)
    return _described(record).model_copy(update=reported)


def customer_conversations(db: Connection, customer_id: str) -> list[Conversation]:
    """Every record of one customer, newest first."""
    return [_described(row) for row in db.execute(_OF_CUSTOMER, {"customer_id": customer_id})]


def _latest(db: Connection, customer_id: str, conversation_id: str) -> Row[Any] | None:
    names = {"customer_id": customer_id, "conversation_id": conversation_id}
    return db.execute(_LATEST, names).first()


def _described(record: Row[Any]) -> Conversation:
    mean = round(record.first_token_ms / record.replies, 1)
    return Conversation.model_validate({**record._mapping, "mean_first_token_ms": mean})


def _digests(customer_id: str, spoken: list[Json]) -> list[str]:
    """A digest of each start of the history, over what callers send back unchanged."""
    running = hashlib.blake2b(customer_id.encode(), digest_size=16)
    digests = [running.hexdigest()]
    for message in spoken:
        said = text_of(message) if message["role"] == "user" else ""
        calls = [call.name for call in calls_of(message)]
        running.update(json.dumps([message["role"], said, calls]).encode())
        digests.append(running.hexdigest())
    return digests
