"""Chatwoot conversations."""

import hmac
from collections.abc import Mapping
from datetime import datetime

from pydantic import AliasPath, BaseModel, Field

from memory_service.fields import Id, Moment
from memory_service.helpdesks.api import Api
from memory_service.helpdesks.base import (
    Event,
    Helpdesk,
    Listing,
    RemoteId,
    finished_ticket,
    require_proof,
    require_recent,
    thread_pages,
)
from memory_service.helpdesks.settings import ChatwootAccount
from memory_service.tickets.schemas import Customer, Message, Role, Ticket

_PAGE_SIZE = 20
# The other types are activity lines and templates, such as a greeting or a survey.
_ROLES: dict[int, Role] = {0: "customer", 1: "agent"}


class _Contact(BaseModel):
    id: Id
    name: str | None = None
    email: str | None = None
    company: str | None = Field(
        None, validation_alias=AliasPath("additional_attributes", "company_name")
    )


class _Summary(BaseModel):
    id: RemoteId
    status: str
    last_activity_at: Moment | None = None


class _Conversation(_Summary):
    contact: _Contact = Field(validation_alias=AliasPath("meta", "sender"))
    labels: list[str] = []
    subject: str | None = Field(
        None, validation_alias=AliasPath("additional_attributes", "mail_subject")
    )


class _Deletable(BaseModel):
    deleted: bool | None = Field(None, validation_alias=AliasPath("content_attributes", "deleted"))


class _Message(_Deletable):
    id: int
    message_type: int
    content: str | None = None
    private: bool
    created_at: Moment
    sender: str | None = Field(None, validation_alias=AliasPath("sender", "name"))


class _MessagePage(BaseModel):
    payload: list[_Message]


class _ConversationPage(BaseModel):
    payload: list[_Summary] = Field(validation_alias=AliasPath("data", "payload"))


class _Call(_Deletable):
    event: str
    id: RemoteId | None = None
    status: str | None = None
    conversation_id: RemoteId | None = Field(None, validation_alias=AliasPath("conversation", "id"))


class Chatwoot(Helpdesk[ChatwootAccount]):
    vendor = "chatwoot"

    def read_event(self, headers: Mapping[str, str], body: bytes, secret: bytes) -> Event | None:
        timestamp = headers.get("X-Chatwoot-Timestamp", "")
        signed = f"{timestamp}.".encode() + body
        signature = f"sha256={hmac.digest(secret, signed, 'sha256').hex()}"
        require_proof(headers, "X-Chatwoot-Signature", signature.encode())
        require_recent(timestamp)

        call = _Call.model_validate_json(body)
        if call.event == "conversation_status_changed" and call.status == "resolved" and call.id:
            return Event("learn", call.id, signed)
        if call.event == "message_updated" and call.deleted and call.conversation_id:
            return Event("relearn", call.conversation_id, signed)
        return None

    def _credentials(self, token: str) -> dict[str, str]:
        return {"api_access_token": token}

    @property
    def _conversations(self) -> str:
        return f"/api/v1/accounts/{self.account.account_id}/conversations"

    def _fetch(self, api: Api, remote_id: str) -> Ticket | None:
        path = f"{self._conversations}/{remote_id}"
        found = api.get(_Conversation, path, {})
        if found.status != "resolved":
            return None
        messages = (
            Message(
                id=str(message.id),
                role=_ROLES[message.message_type],
                author=message.sender,
                text=message.content or "",
                at=message.created_at,
                private=message.private,
            )
            for message in _thread(api, f"{path}/messages")
            if message.message_type in _ROLES and not message.deleted
        )
        # Chatwoot's own id, since a visitor can claim any identifier or address.
        contact = found.contact
        customer = Customer(
            id=contact.id, name=contact.name, email=contact.email, organization=contact.company
        )
        return finished_ticket(
            self.vendor, found.id, customer, messages, subject=found.subject, tags=found.labels
        )

    def _list(self, api: Api, since: datetime, cursor: str | None) -> Listing:
        # Every status, oldest first: these pages don't shift as conversations open and close.
        number = int(cursor or 1)
        query = {"status": "all", "sort_by": "created_at_asc", "page": str(number)}
        page = api.get(_ConversationPage, self._conversations, query).payload
        finished = [
            conversation.id
            for conversation in page
            if conversation.status == "resolved"
            and (conversation.last_activity_at or since) >= since
        ]
        return Listing(finished, str(number + 1) if page else None)


def _thread(api: Api, path: str) -> list[_Message]:
    """Pages run backwards from the newest message."""
    messages: dict[int, _Message] = {}
    for _ in thread_pages(_PAGE_SIZE):
        page = api.get(_MessagePage, path, {"before": min(messages)} if messages else {}).payload
        messages.update((message.id, message) for message in page)
        if len(page) < _PAGE_SIZE:
            break
    return [messages[key] for key in sorted(messages)]
