from datetime import timedelta
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response

from memory_service.conversations.records import Thread, customer_conversations, report_outcome
from memory_service.conversations.responses import ReplyResponse, json_response
from memory_service.conversations.schemas import (
    CompletionRequest,
    Conversation,
    Conversations,
    OutcomeReport,
    UsageComparison,
    WindowAnswer,
    WindowRequest,
)
from memory_service.conversations.usage import compare_usage, summarize_usage
from memory_service.errors import Invalid
from memory_service.fields import Moment, now
from memory_service.web.dependencies import Caller, OwnCustomer, PathId, Wired

router = APIRouter(tags=["Conversations"])

ConversationId = Annotated[
    str | None,
    Header(
        alias="X-Conversation-Id",
        pattern=r"^[A-Za-z0-9][ -~]{0,255}$",
        description="By default, a hash of the customer and the conversation's opening.",
    ),
]


@router.post("/v1/window", response_model=WindowAnswer)
def prune_window(request: WindowRequest, services: Wired) -> Response:
    """Prune spent tool results from a conversation, and name its active agent. Stateless."""
    return json_response(dict(services.chat.window(request)))


# The groq client always adds /openai/v1 to its base URL.
@router.post("/openai/v1/chat/completions", include_in_schema=False)
@router.post(
    "/v1/chat/completions",
    responses={200: {"description": "OpenAI's completion", "content": {"text/event-stream": {}}}},
)
async def reply(
    request: CompletionRequest,
    services: Wired,
    caller: Caller,
    conversation_id: ConversationId = None,
) -> Response:
    """OpenAI's chat completion, with the memory of the customer that `user` names."""
    caller.require_customer(request.user)
    thread = Thread(request.user, request.messages, conversation_id)
    headers = {"X-Conversation-Id": thread.id}
    if request.stream:
        return ReplyResponse(services.chat.stream(request, thread), headers)
    return ReplyResponse(partial(services.chat.complete, request, thread), headers)


@router.post("/v1/conversations/{conversation_id}/outcome")
def record_outcome(
    conversation_id: PathId, report: OutcomeReport, services: Wired, caller: Caller
) -> Conversation:
    """Report how a conversation ended. A field that is left out keeps its value."""
    caller.require_customer(report.customer_id)
    with services.ledger.write() as db:
        return report_outcome(db, conversation_id, report)


@router.get("/v1/customers/{customer_id}/conversations")
def list_conversations(customer_id: OwnCustomer, services: Wired) -> Conversations:
    """A customer's conversation records, newest first. They hold no text."""
    with services.ledger.read() as db:
        return Conversations(conversations=customer_conversations(db, customer_id))


@router.get("/v1/admin/usage")
def compare_periods(
    services: Wired,
    days: Annotated[int, Query(ge=1, le=3660, description="Used if `start` is absent.")] = 7,
    start: Moment | None = None,
    end: Annotated[Moment | None, Query(description="By default, now.")] = None,
    previous_start: Moment | None = None,
    previous_end: Moment | None = None,
) -> UsageComparison:
    """Compare a period with another: by default, the one of the same length just before it."""
    end = end or now()
    start = start or end - timedelta(days=days)
    length = end - start
    previous_end = previous_end or (previous_start + length if previous_start else start)
    previous_start = previous_start or previous_end - length
    if start >= end or previous_start >= previous_end:
        raise Invalid("start must lie before end, and previous_start before previous_end.")
    with services.ledger.snapshot() as db:
        return compare_usage(
            summarize_usage(db, start, end), summarize_usage(db, previous_start, previous_end)
        )
