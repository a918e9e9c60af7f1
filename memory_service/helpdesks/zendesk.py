"""Zendesk Support: its API, its webhooks and the tickets of its JSON export."""

import hmac
from base64 import b64encode
from collections.abc import Iterable, Mapping
from datetime import datetime

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from memory_service.errors import Invalid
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
    require_recent,
    thread_pages,
)
from memory_service.helpdesks.settings import ZendeskAccount
from memory_service.tickets.schemas import Customer, Message, Role, Ticket

_PAGE_SIZE = 100
_FINISHED = {"solved", "closed"}
_SYSTEM_USER = "-1"
_ACTIONS: dict[str, Action] = {
    "ticket.undeleted": "learn",
    "ticket.comment_redacted": "relearn",
    "ticket.comment_made_private": "relearn",
    "ticket.requester_changed": "relearn",
    "ticket.merged": "relearn",
    "ticket.marked_as_spam": "forget",
    "ticket.soft_deleted": "forget",
    "ticket.permanently_deleted": "forget",
    "user.deleted": "erase",
}


class _User(BaseModel):
    id: Id
    name: str | None = None
    email: str | None = None
    role: str | None = None
    active: bool = True


class _Organization(BaseModel):
    id: Id | None = None
    name: str | None = None


class _Comment(BaseModel):
    id: Id | None = None
    author_id: Id | None = None
    public: bool
    body: str | None = None
    html_body: str | None = None
    created_at: Moment | None = None


class _Summary(BaseModel):
    id: RemoteId
    status: str

    @property
    def finished(self) -> bool:
        return self.status.lower() in _FINISHED


class _Ticket(_Summary):
    subject: str | None = None
    tags: list[str] | None = None
    requester_id: Id = Field(
        validation_alias=AliasChoices("requester_id", AliasPath("requester", "id"))
    )
    assignee_id: Id | None = Field(
        None, validation_alias=AliasChoices("assignee_id", AliasPath("assignee", "id"))
    )
    organization_id: Id | None = None
    collaborator_ids: list[Id] | None = None
    email_cc_ids: list[Id] | None = None
    follower_ids: list[Id] | None = None


class _Exported(_Ticket):
    comments: list[_Comment]
    requester: _User | None = None
    submitter: _User | None = None
    assignee: _User | None = None
    collaborator: list[_User] | None = None
    organization: _Organization | None = None


class _TicketAnswer(BaseModel):
    ticket: _Ticket
    users: list[_User] = []
    organizations: list[_Organization] = []


class _CommentPage(BaseModel):
    comments: list[_Comment]
    users: list[_User] = []
    has_more: bool = Field(validation_alias=AliasPath("meta", "has_more"))
    after_cursor: str | None = Field(None, validation_alias=AliasPath("meta", "after_cursor"))


class _TicketPage(BaseModel):
    tickets: list[_Summary]
    after_cursor: str | None = None
    end_of_stream: bool


class _Call(BaseModel):
    """An event, or the `{"ticket_id": ...}` of a trigger."""

    type: str = ""
    detail_id: RemoteId | None = Field(None, validation_alias=AliasPath("detail", "id"))
    status: str | None = Field(None, validation_alias=AliasPath("detail", "status"))
    ticket_id: RemoteId | None = None


class Zendesk(Helpdesk[ZendeskAccount]):
    vendor = "zendesk"

    def read_event(self, headers: Mapping[str, str], body: bytes, secret: bytes) -> Event | None:
        timestamp = headers.get("X-Zendesk-Webhook-Signature-Timestamp", "")
        signed = timestamp.encode() + body
        signature = b64encode(hmac.digest(secret, signed, "sha256"))
        require_proof(headers, "X-Zendesk-Webhook-Signature", signature)
        require_recent(timestamp)

        call = _Call.model_validate_json(body)
        if call.ticket_id:
            return Event("learn", call.ticket_id, signed)
        if not call.type:
            raise Invalid('The body must be an event, or {"ticket_id": "{{ticket.id}}"}.')
        kind = call.type.removeprefix("zen:event-type:")
        action = _ACTIONS.get(kind)
        if not action and kind.startswith("ticket.") and (call.status or "").lower() in _FINISHED:
            action = "learn"
        return Event(action, call.detail_id, body) if action and call.detail_id else None

    def _credentials(self, token: str) -> dict[str, str]:
        if not self.account.email:
            return {"Authorization": f"Bearer {token}"}
        login = b64encode(f"{self.account.email}/token:{token}".encode())
        return {"Authorization": f"Basic {login.decode()}"}

    def _fetch(self, api: Api, remote_id: str) -> Ticket | None:
        path = f"/api/v2/tickets/{remote_id}"
        found = api.get(_TicketAnswer, f"{path}.json", {"include": "users,organizations"})
        if not found.ticket.finished:
            return None
        comments, users = [], found.users
        query: dict[str, str | int] = {"include": "users", "page[size]": _PAGE_SIZE}
        for _ in thread_pages(_PAGE_SIZE):
            page = api.get(_CommentPage, f"{path}/comments.json", query)
            comments += page.comments
            users += page.users
            if not page.has_more:
                break
            query["page[after]"] = page.after_cursor or ""
        names = {organization.id: organization.name for organization in found.organizations}
        return _convert(found.ticket, comments, users, names.get(found.ticket.organization_id))

    def _list(self, api: Api, since: datetime, cursor: str | None) -> Listing:
        start = {"cursor": cursor} if cursor else {"start_time": str(int(since.timestamp()))}
        page = api.get(_TicketPage, "/api/v2/incremental/tickets/cursor.json", start)
        finished = [ticket.id for ticket in page.tickets if ticket.finished]
        return Listing(finished, None if page.end_of_stream else page.after_cursor)


def exported_ticket(record: Mapping[str, object]) -> Ticket | None:
    """A ticket of the full JSON export, or None if there is nothing to learn from it."""
    if not _Summary.model_validate(record).finished:
        return None
    if not record.get("comments"):
        raise ValueError("the ticket comes without its comments. Use --from zendesk to fetch it")
    found = _Exported.model_validate(record)
    people = [found.requester, found.submitter, found.assignee, *(found.collaborator or [])]
    organization = found.organization.name if found.organization else None
    return _convert(found, found.comments, filter(None, people), organization)


def _convert(
    ticket: _Ticket, comments: list[_Comment], people: Iterable[_User], organization: str | None
) -> Ticket | None:
    users: dict[str | None, _User] = {user.id: user for user in people}
    requester = users.get(ticket.requester_id) or _User(id=ticket.requester_id)
    # A deleted user's closed tickets stay in Zendesk, and must not bring them back here.
    if not requester.active:
        return None
    messages = []
    for comment in comments:
        author = users.get(comment.author_id) or _User(id=comment.author_id or _SYSTEM_USER)
        messages.append(
            Message(
                id=comment.id,
                role=_role(author, ticket),
                author=author.name,
                text=comment.html_body or comment.body or "",
                at=comment.created_at,
                private=not comment.public,
            )
        )
    customer = Customer(
        id=requester.id, name=requester.name, email=requester.email, organization=organization
    )
    tags = ticket.tags or []
    return finished_ticket(
        "zendesk",
        ticket.id,
        customer,
        messages,
        subject=ticket.subject,
        tags=tags,
        solved="closed_by_merge" not in tags,
    )


def _role(author: _User, ticket: _Ticket) -> Role:
    if author.id == _SYSTEM_USER:
        return "system"
    if author.role == "end-user":
        return "customer"
    # Staff who ask colleagues for help are the customer of that ticket.
    if author.id == ticket.requester_id:
        return "agent" if author.role and author.id == ticket.assignee_id else "customer"
    if author.role:
        return "agent"
    # Exports give no role for most authors. Followers are always staff.
    copied_in = {*(ticket.email_cc_ids or []), *(ticket.collaborator_ids or [])}
    staff = {ticket.assignee_id, *(ticket.follower_ids or [])}
    return "customer" if author.id in copied_in - staff else "agent"
