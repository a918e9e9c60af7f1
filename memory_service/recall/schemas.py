"""Requests and answers of the context and of a customer search."""

from datetime import datetime
from functools import partial
from operator import is_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from memory_service.fields import Id, Line, Text

Signals = dict[str, float]


def _turn_text(turn: Any) -> Any:
    return turn.get("text", turn.get("content")) if isinstance(turn, dict) else turn


RecentTurn = Annotated[
    Text, BeforeValidator(_turn_text, json_schema_input_type=str | dict[str, Any])
]


class ContextRequest(BaseModel):
    model_config = ConfigDict(
        use_attribute_docstrings=True,
        json_schema_extra={
            "examples": [{"customer_id": "u-17", "message": "Webhooks fail on large events again"}]
        },
    )

    customer_id: Id
    """An unknown customer is a new customer."""
    message: Text
    """What the customer just wrote."""
    max_tokens: int = Field(500, ge=0, le=1_000_000)
    """The most that the context may take, in GPT-2 tokens."""
    recent: list[RecentTurn] = Field([], max_length=1000)
    """The turns before the message, oldest first: strings, or objects with `text` or `content`."""
    tags: list[Line] | None = Field(None, max_length=100)
    """Use only resolutions from tickets with one of these tags."""
    explain: bool = False
    """Add `why` to each item."""


class Cited(BaseModel):
    why: Signals | None = Field(
        None,
        description="With `explain`, the signals for which the item was chosen.",
        exclude_if=partial(is_, None),
    )


class CitedFact(Cited):
    id: str
    text: str
    ticket_id: str | None
    since: datetime


class CitedMessage(Cited):
    ticket_id: str
    message_id: str
    text: str = Field(description="The part of the message that the context shows.")
    role: str
    at: datetime
    solved: bool = Field(description="The message is part of the ticket's solution.")


class CitedResolution(Cited):
    id: str
    problem: str
    solution: str
    confirmations: int


class Context(BaseModel):
    context: str = Field(description="Ready for a system prompt. Empty if nothing is relevant.")
    tokens: int
    facts: list[CitedFact]
    history: list[CitedMessage]
    resolutions: list[CitedResolution]


class SearchRequest(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"query": "webhook signature"}]})

    query: Text
    limit: int = Field(10, ge=1, le=200)


class SearchResult(BaseModel):
    kind: Literal["fact", "history"]
    text: str
    ticket_id: str | None
    message_id: str | None
    score: float
    at: datetime
    fact_id: str | None = None


class SearchResults(BaseModel):
    results: list[SearchResult]
