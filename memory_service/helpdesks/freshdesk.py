"""Freshdesk tickets."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import datetime
from email.utils import parseaddr
from typing import Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field, RootModel

from memory_service.fields import Id, Moment
from memory_service.helpdesks.api import Api
from memory_service.helpdesks.base import (
    Event,
    Helpdesk,
    Listing,
    RemoteId,
    finished_ticket,
    require_proof,
    thread_pages,
)
from memory_service.helpdesks.settings import Account
from memory_service.tickets.schemas import Customer, Message, Ticket

_PAGE_SIZE = 100
_RESOLVED, _CLOSED = 4, 5
_OUTBOUND_EMAIL = 10
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class _Summary(BaseModel):
    id: RemoteId
    status: int
    updated_at: Moment
    spam: bool | None = None
    deleted: bool | None = None

    @property
    def finished(self) -> bool:
        return self.status in (_RESOLVED, _CLOSED) and not self.spam and not self.deleted


class _Ticket(_Summary):
    subject: str | None = None
    description: str | None = None
    source: int | None = None
    tags: list[str] | None = None
    created_at: Moment
    requester_id: Id
    name: str | None = Field(None, validation_alias=AliasPath("requester", "name"))
    email: str | None = Field(None, validation_alias=AliasPath("requester", "email"))
    company: str | None = Field(None, validation_alias=AliasPath("company", "name"))
    resolved_at: Moment | None = Field(None, validation_alias=AliasPath("stats", "resolved_at"))


class _Conversation(BaseModel):
    id: Id
    user_id: Id | None = None
    body: str | None = None
    incoming: bool
    private: bool
    from_email: str | None = None
    created_at: Moment


class _Call(BaseModel):
    # Freshdesk's "simple" content wraps the fields that an admin picks.
    ticket_id: RemoteId = Field(
        validation_alias=AliasChoices("ticket_id", AliasPath("freshdesk_webhook", "ticket_id"))
    )
    action: Literal["learn", "relearn", "forget"] = "learn"


class Freshdesk(Helpdesk[Account]):
    vendor = "freshdesk"

    def read_event(self, headers: Mapping[str, str], body: bytes, secret: bytes) -> Event | None:
        require_proof(headers, "X-Webhook-Secret", secret)
        call = _Call.model_validate_json(body)
        # A ticket that is reopened and resolved again sends the same body, which is no replay.
        return Event(call.action, call.ticket_id, delivery=None)

    def _credentials(self, token: str) -> dict[str, str]:
        return {"Authorization": f"Basic {b64encode(f'{token}:X'.encode()).decode()}"}

    def _fetch(self, api: Api, remote_id: str) -> Ticket | None:
        path = f"/api/v2/tickets/{remote_id}"
        found = api.get(_Ticket, path, {"include": "requester,company,stats"})
        if not found.finished:
            return None
        messages = [_opening(found)]
        for number in thread_pages(_PAGE_SIZE):
            query = {"page": number, "per_page": _PAGE_SIZE}
            page = api.get(RootModel[list[_Conversation]], f"{path}/conversations", query).root
            messages += (_message(conversation, found) for conversation in page)
            if len(page) < _PAGE_SIZE:
                break
        customer = Customer(
            id=found.requester_id, name=found.name, email=found.email, organization=found.company
        )
        return finished_ticket(
            self.vendor,
            found.id,
            customer,
            messages,
            subject=found.subject,
            tags=found.tags or [],
            closed_at=found.resolved_at,
        )

    def _list(self, api: Api, since: datetime, cursor: str | None) -> Listing:
        # Freshdesk stops at page 300, and pages shift as tickets change. So the start time moves
        # on instead, and the page number rises only while a whole page shares one second.
        start, number = cursor.split() if cursor else (since.strftime(_TIME_FORMAT), "1")
        query: dict[str, str | int] = {
            "updated_since": start,
            "order_by": "updated_at",
            "order_type": "asc",
            "per_page": _PAGE_SIZE,
            "page": number,
        }
        page = api.get(RootModel[list[_Summary]], "/api/v2/tickets", query).root
        finished = [ticket.id for ticket in page if ticket.finished]
        if len(page) < _PAGE_SIZE:
            return Listing(finished, None)
        last = page[-1].updated_at.strftime(_TIME_FORMAT)
        return Listing(finished, f"{last} {int(number) + 1 if last == start else 1}")


def _opening(ticket: _Ticket) -> Message:
    by_agent = ticket.source == _OUTBOUND_EMAIL
    return Message(
        id="description",
        role="agent" if by_agent else "customer",
        author=None if by_agent else ticket.name,
        text=ticket.description or "",
        at=ticket.created_at,
    )


def _message(conversation: _Conversation, ticket: _Ticket) -> Message:
    by_requester = conversation.user_id == ticket.requester_id
    sender, _ = parseaddr(conversation.from_email or "")
    return Message(
        id=conversation.id,
        role="customer" if conversation.incoming else "agent",
        author=ticket.name if by_requester else sender or None,
        text=conversation.body or "",
        at=conversation.created_at,
        private=conversation.private,
    )
