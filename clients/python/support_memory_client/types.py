"""The JSON that is sent and received. Times in answers are ISO 8601 strings."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, Required, TypedDict

Id = str | int
Outcome = Literal["self_served", "escalated"]


class Person(TypedDict, total=False):
    id: Id
    name: str | None
    email: str | None
    organization: str | None


class Message(TypedDict, total=False):
    id: Id
    role: Required[Literal["customer", "agent", "system", "tool", "user", "assistant"]]
    text: Required[str]
    author: str | None
    at: datetime | str | None
    private: bool


class Ticket(TypedDict, total=False):
    id: Required[Id]
    customer: Required[Person]
    subject: str | None
    tags: Sequence[str]
    outcome: Literal["resolved", "unresolved"] | None
    closed_at: datetime | str | None
    messages: Required[Sequence[Message | dict[str, Any]]]
    """Our own messages, or OpenAI's."""


class Receipt(TypedDict):
    id: str
    status: Literal["queued", "processing", "done", "failed"]


class TicketFact(TypedDict):
    id: str
    text: str
    message_id: str | None


class TicketResolution(TypedDict):
    id: str
    status: Literal["published", "held", "rejected", "retired"]
    solution_message_ids: list[str]


class TicketReport(Receipt):
    customer_id: str
    error: str | None
    facts: list[TicketFact]
    resolution: TicketResolution | None


class TicketCounts(TypedDict):
    queued: int
    processing: int
    done: int
    failed: int


class Stats(TypedDict):
    tickets: TicketCounts


class _Cited(TypedDict):
    why: NotRequired[dict[str, float]]


class CitedFact(_Cited):
    id: str
    text: str
    ticket_id: str | None
    since: str


class CitedMessage(_Cited):
    ticket_id: str
    message_id: str
    text: str
    role: str
    at: str
    solved: bool


class CitedResolution(_Cited):
    id: str
    problem: str
    solution: str
    confirmations: int


class Context(TypedDict):
    context: str
    tokens: int
    facts: list[CitedFact]
    history: list[CitedMessage]
    resolutions: list[CitedResolution]


class Fact(TypedDict):
    id: str
    text: str
    ticket_id: str | None
    message_id: str | None
    since: str
    until: str | None
    confirmations: int


class SearchResult(TypedDict):
    kind: Literal["fact", "history"]
    text: str
    ticket_id: str | None
    message_id: str | None
    fact_id: str | None
    score: float
    at: str


class ResolutionResult(TypedDict):
    id: str
    problem: str
    solution: str
    score: float
    confirmations: int


class FeedbackReceipt(TypedDict):
    id: str
    helped: bool


class Deleted(TypedDict):
    id: str
    deleted: bool


class Removal(TypedDict):
    type: str
    start: int
    end: int


class Anonymized(TypedDict):
    text: str
    findings: list[Removal]
    hold_reasons: list[str]


class WindowAnswer(TypedDict):
    messages: list[dict[str, Any]]
    agent: str | None
    tokens: int
    tokens_saved: int


class Conversation(TypedDict):
    id: str
    started_at: str
    duration_seconds: float
    agent: str | None
    replies: int
    model_calls: int
    handovers: int
    tokens_sent: int
    tokens_saved: int
    mean_first_token_ms: float
    outcome: Outcome | None
    rating: int | None


class Fault(TypedDict):
    field: str
    message: str
