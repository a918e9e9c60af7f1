"""A ticket as callers send it, and what they are told about it."""

from collections import Counter
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from memory_service.fields import Id, Line, Moment, Text

MAX_MESSAGES = 5000
MAX_BATCH = 1000
MAX_TICKET_CHARACTERS = 2_000_000

Role = Literal["customer", "agent", "system", "tool"]
TicketStatus = Literal["queued", "processing", "done", "failed"]
ResolutionStatus = Literal["published", "held", "rejected", "retired"]

_OPENAI_ROLES = {
    "user": "customer",
    "assistant": "agent",
    "developer": "system",
    "function": "tool",
}


class Person(BaseModel):
    id: Id | None = None
    name: Line | None = None
    email: Line | None = None
    organization: Line | None = None


class Customer(Person):
    id: Id


class Message(BaseModel):
    id: Id | None = Field(None, description="Unique in the ticket. By default, its position.")
    role: Role = Field(description="`user` and `assistant` are accepted too.")
    text: Text = Field(description="Plain text or HTML. OpenAI's `content` is accepted too.")
    author: Line | None = None
    at: Moment | None = None
    private: bool = Field(False, description="An internal note, which yields no memory.")

    @model_validator(mode="before")
    @classmethod
    def _from_openai(cls, message: Any) -> Any:
        if not isinstance(message, dict) or "text" in message:
            return message
        if not message.keys() & {"content", "tool_calls", "function_call"}:
            return message
        content = message.get("content") or ""
        if isinstance(content, list):
            parts = (part.get("text") for part in content if isinstance(part, dict))
            content = "\n".join(part for part in parts if isinstance(part, str))
        return {**message, "text": content}

    @field_validator("role", mode="before")
    @classmethod
    def _own_role(cls, role: Any) -> Any:
        return _OPENAI_ROLES.get(role.lower(), role.lower()) if isinstance(role, str) else role


class Ticket(BaseModel):
    model_config = ConfigDict(
        hide_input_in_errors=True,
        json_schema_extra={
            "examples": [
                {
                    "id": "T-1042",
                    "customer": {"id": "u-17", "name": "Mara Ellison"},
                    "subject": "Webhooks fail",
                    "tags": ["api"],
                    "outcome": "resolved",
                    "closed_at": "2026-03-03T12:00:00Z",
                    "messages": [
                        {"role": "customer", "text": "We run Node 18. Large webhooks get a 413."},
                        {"role": "agent", "text": "Set express.json({ limit: '10mb' })."},
                        {"role": "customer", "text": "That fixed it, thanks."},
                    ],
                }
            ]
        },
    )

    id: Id
    customer: Customer
    subject: Line | None = None
    tags: list[Id] = Field([], max_length=200)
    outcome: Literal["resolved", "unresolved"] | None = None
    closed_at: Moment | None = None
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES)

    @field_validator("tags", mode="before")
    @classmethod
    def _null_as_empty(cls, tags: Any) -> Any:
        return [] if tags is None else tags

    @field_validator("messages")
    @classmethod
    def _distinct_and_not_empty(cls, messages: list[Message]) -> list[Message]:
        if not any(message.text.strip() for message in messages):
            raise ValueError("the ticket is empty: no message has any text")
        if sum(len(message.text) for message in messages) > MAX_TICKET_CHARACTERS:
            raise ValueError(f"a ticket may hold {MAX_TICKET_CHARACTERS:,} characters at most")
        uses = Counter(message.id for message in messages if message.id)
        for position, message in enumerate(messages):
            if message.id and uses[message.id] > 1:
                raise ValueError(f"the id of message {position} is used by another message")
        return messages

    @model_validator(mode="after")
    def _number_messages(self) -> Self:
        taken = {message.id for message in self.messages}
        for position, message in enumerate(self.messages):
            if message.id is None:
                message.id = str(position)
                while message.id in taken:
                    message.id += "+"
        return self


class Batch(BaseModel):
    tickets: list[Ticket] = Field(min_length=1, max_length=MAX_BATCH)


class Receipt(BaseModel):
    id: str
    status: TicketStatus


class BatchReceipt(BaseModel):
    tickets: list[Receipt]


class Retried(BaseModel):
    retried: int


class TicketFact(BaseModel):
    id: str
    text: str
    message_id: str | None


class TicketResolution(BaseModel):
    id: str
    status: ResolutionStatus
    solution_message_ids: list[str]


class TicketReport(Receipt):
    customer_id: str
    error: str | None = Field(description="Why it failed, or why it is waiting.")
    facts: list[TicketFact]
    resolution: TicketResolution | None


class TicketCounts(BaseModel):
    queued: int
    processing: int
    done: int
    failed: int


class Stats(BaseModel):
    tickets: TicketCounts
