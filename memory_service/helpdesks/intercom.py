"""Intercom conversations."""

import hmac
import re
from collections.abc import Mapping
from datetime import datetime

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from memory_service.fields import Id, Moment
from memory_service.helpdesks.api import Api
from memory_service.helpdesks.base import (
    Action,
    Event,
    Helpdesk,
    Listing,
    RemoteId,
    finished_ticket,
    require_proof,
)
from memory_service.helpdesks.settings import IntercomAccount
from memory_service.tickets.schemas import Customer, Message, Ticket

_API_VERSION = "2.16"
_PAGE_SIZE = 150
_CUSTOMER_TYPES = {"user", "lead", "contact"}
# A reply that also assigns, opens or closes is typed by that action. The list of types is
# open-ended, so what teammates write under any other type is taken for internal.
_REPLY_TYPE = re.compile(r"(?!.*note).*(comment|reply|assign|open|close|snooze)")
_ACTIONS: dict[str, Action] = {
    "conversation.admin.closed": "learn",
    "conversation_part.redacted": "relearn",
    "conversation.deleted": "forget",
    "contact.deleted": "erase",
    "user.deleted": "erase",
}


class _Person(BaseModel):
    id: Id | None = None
    type: str | None = None
    name: str | None = None
    email: str | None = None


class _Part(BaseModel):
    id: Id | None = None
    part_type: str = "comment"
    subject: str | None = None
    body: str | None = None
    author: _Person
    created_at: Moment | None = None
    redacted: bool | None = None


class _Tag(BaseModel):
    name: str


class _Entity(BaseModel):
    id: RemoteId


class _Conversation(_Entity):
    state: str
    title: str | None = None
    created_at: Moment
    source: _Part | None = None
    parts: list[_Part] = Field(
        validation_alias=AliasPath("conversation_parts", "conversation_parts")
    )
    contacts: list[_Entity] = Field([], validation_alias=AliasPath("contacts", "contacts"))
    tags: list[_Tag] = Field([], validation_alias=AliasPath("tags", "tags"))
    company: str | None = Field(None, validation_alias=AliasPath("company", "name"))
    closed_at: Moment | None = Field(
        None, validation_alias=AliasPath("statistics", "last_close_at")
    )


class _Page(BaseModel):
    conversations: list[_Entity]
    after: str | None = Field(None, validation_alias=AliasPath("pages", "next", "starting_after"))


class _Notification(BaseModel):
    id: Id | None = None
    topic: str


class _Subject(BaseModel):
    # A deleted conversation is named by `conversation_id`, and everything else by `id`.
    id: RemoteId = Field(
        validation_alias=AliasChoices(
            AliasPath("data", "item", "conversation_id"), AliasPath("data", "item", "id")
        )
    )


class Intercom(Helpdesk[IntercomAccount]):
    vendor = "intercom"

    def read_event(self, headers: Mapping[str, str], body: bytes, secret: bytes) -> Event | None:
        signature = f"sha1={hmac.digest(secret, body, 'sha1').hex()}"
        require_proof(headers, "X-Hub-Signature", signature.encode())

        notification = _Notification.model_validate_json(body)
        action = _ACTIONS.get(notification.topic)
        if action is None:
            return None
        # A retry keeps its id, while its body counts the attempts.
        delivery = notification.id.encode() if notification.id else body
        return Event(action, _Subject.model_validate_json(body).id, delivery)

    def _credentials(self, token: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {token}", "Intercom-Version": _API_VERSION}

    def _fetch(self, api: Api, remote_id: str) -> Ticket | None:
        found = api.get(_Conversation, f"/conversations/{remote_id}", {})
        if found.state != "closed" or not found.contacts:
            return None
        parts, subject = found.parts, found.title
        if found.source:
            # The opening message is numbered apart from the parts, so its id could match one.
            opening = {"id": "source", "created_at": found.created_at}
            parts = [found.source.model_copy(update=opening), *parts]
            if not subject and not found.source.redacted:
                subject = found.source.subject
        return finished_ticket(
            self.vendor,
            found.id,
            _customer(found, parts),
            (_message(part) for part in parts if not part.redacted),
            subject=subject,
            tags=(tag.name for tag in found.tags),
            closed_at=found.closed_at,
        )

    def _list(self, api: Api, since: datetime, cursor: str | None) -> Listing:
        filters = [
            {"field": "state", "operator": "=", "value": "closed"},
            {"field": "updated_at", "operator": ">", "value": int(since.timestamp())},
        ]
        pagination = {"per_page": _PAGE_SIZE} | ({"starting_after": cursor} if cursor else {})
        search = {"query": {"operator": "AND", "value": filters}, "pagination": pagination}
        page = api.post(_Page, "/conversations/search", search)
        return Listing([conversation.id for conversation in page.conversations], page.after)


def _customer(conversation: _Conversation, parts: list[_Part]) -> Customer:
    """Of the conversation's contacts, the one who wrote first."""
    contacts = [contact.id for contact in conversation.contacts]
    writers = (part.author for part in parts if part.author.id in contacts)
    person = next(writers, _Person())
    return Customer(
        id=person.id or contacts[0],
        name=person.name,
        email=person.email or None,
        organization=conversation.company,
    )


def _message(part: _Part) -> Message:
    by_customer = part.author.type in _CUSTOMER_TYPES
    return Message(
        id=part.id,
        role="customer" if by_customer else "agent",
        author=part.author.name,
        text=part.body or "",
        at=part.created_at,
        private="note" in part.part_type if by_customer else not _REPLY_TYPE.match(part.part_type),
    )
