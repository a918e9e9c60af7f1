"""Requests and answers about live conversations."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from memory_service.conversations.messages import Json, texts_of
from memory_service.conversations.team import Policy
from memory_service.fields import Id

MAX_MESSAGES = 10_000
MAX_CHARACTERS = 4_000_000
MAX_TOOLS = 512

Outcome = Literal["self_served", "escalated"]


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


class Function(_Open):
    name: str


class Tool(_Open):
    function: Function | None = None
    custom: Function | None = None


class ToolCall(Tool):
    id: str


class ContentPart(_Open):
    text: str | None = None


class ChatMessage(_Open):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[ContentPart] | None = None
    name: str | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None


def _within_limit(messages: list[Json]) -> list[Json]:
    if sum(len(text) for message in messages for text in texts_of(message)) > MAX_CHARACTERS:
        raise ValueError(f"the messages may hold {MAX_CHARACTERS:,} characters of text at most")
    return messages


def _checked_as(model: type[BaseModel]) -> WrapValidator:
    """Checks a dictionary against a model, and keeps it as it was sent, to its order of keys."""

    def check(value: Any, as_dictionary: ValidatorFunctionWrapHandler) -> Any:
        model.model_validate(as_dictionary(value))
        return value

    return WrapValidator(check, json_schema_input_type=model)


Messages = Annotated[
    list[Annotated[Json, _checked_as(ChatMessage)]],
    Field(max_length=MAX_MESSAGES),
    AfterValidator(_within_limit),
]
Policies = Annotated[dict[str, Policy], Field(max_length=MAX_TOOLS)]

_EXAMPLE_CALL = {"name": "get_order", "arguments": "{}"}
_EXAMPLE_HISTORY: list[Any] = [
    {"role": "user", "content": "Where is my order?"},
    {
        "role": "assistant",
        "tool_calls": [{"id": "c1", "type": "function", "function": _EXAMPLE_CALL}],
    },
    {
        "role": "tool",
        "tool_call_id": "c1",
        "content": '{"order_id": "W-20417", "log": "Left the depot and is out for delivery."}',
    },
    {"role": "assistant", "content": "It arrives today."},
    {"role": "user", "content": "Can I still change the address?"},
]


class WindowRequest(BaseModel):
    model_config = ConfigDict(
        use_attribute_docstrings=True,
        json_schema_extra={
            "examples": [{"messages": _EXAMPLE_HISTORY, "tools": {"*": {"after_turns": 1}}}]
        },
    )

    messages: Messages
    """OpenAI chat messages: the original history, or one that was pruned before."""
    tools: Policies = {}
    """A policy for each tool's name, or `*` for the rest. They add to the team file's."""


class WindowAnswer(BaseModel):
    messages: list[Json]
    agent: str | None = Field(description="The active agent, if the messages show one.")
    tokens: int = Field(description="GPT-2 tokens in the text and calls of these messages.")
    tokens_saved: int


class StreamOptions(_Open):
    include_usage: bool | None = None


class CompletionRequest(_Open):
    """OpenAI's request. Fields that aren't listed here go to the provider as they are."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"user": "u-17", "messages": [{"role": "user", "content": "Hello"}]}]
        }
    )

    user: Id
    """The customer's id."""
    messages: Annotated[Messages, Field(min_length=1)]
    model: str | None = None
    """Ignored: the service's settings and its team file choose the model."""
    tools: list[Annotated[Json, _checked_as(Tool)]] | None = Field(None, max_length=MAX_TOOLS)
    tool_choice: str | Annotated[Json, _checked_as(Tool)] | None = None
    stream: StrictBool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    tool_policies: Policies = {}
    """Pruning policies, as `tools` in `/v1/window`."""
    memory_tokens: int = Field(500, ge=0, le=100_000)
    """The most that the memory may take."""


class OutcomeReport(BaseModel):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"customer_id": "u-17", "outcome": "self_served", "rating": 5}]
        }
    )

    customer_id: Id
    outcome: Outcome | None = None
    rating: int | None = Field(None, ge=1, le=5)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.outcome is None and self.rating is None:
            raise ValueError("give an outcome, a rating or both")
        return self


class Conversation(BaseModel):
    id: str
    started_at: datetime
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


class Conversations(BaseModel):
    conversations: list[Conversation]


class Figures(BaseModel):
    """A rate or mean is null when there is nothing to take it over."""

    conversations: int
    replies: int
    model_calls: int
    handovers: int
    tokens_sent: int
    tokens_saved: int
    saved_share: float | None = Field(description="Of the tokens that would have been sent.")
    tokens_per_conversation: float | None
    self_served: int
    escalated: int
    self_service_rate: float | None = Field(description="Of the conversations with an outcome.")
    mean_rating: float | None
    mean_first_token_ms: float | None
    mean_duration_seconds: float | None


class Day(Figures):
    day: date


class Usage(Figures):
    start: datetime
    end: datetime
    days: list[Day] = Field(description="The UTC days on which a conversation started.")


class UsageComparison(BaseModel):
    current: Usage
    previous: Usage
    change: dict[str, float | None] = Field(description="Each figure: current minus previous.")
