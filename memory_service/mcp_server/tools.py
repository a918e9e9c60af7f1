"""The tools. Each calls an HTTP route's function, so that keys have the same rights in both."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from memory_service.bootstrap import Services
from memory_service.facts.routes import add_fact
from memory_service.facts.schemas import Fact, FactWording
from memory_service.fields import Id
from memory_service.keys.service import Principal
from memory_service.recall.routes import compile_context
from memory_service.recall.schemas import Context, ContextRequest
from memory_service.resolutions.routes import feedback, search_resolutions
from memory_service.resolutions.schemas import (
    Feedback,
    FeedbackReceipt,
    ResolutionQuery,
    ResolutionResults,
)


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[BaseModel]
    run: Callable[[Any, Services, Principal], Awaitable[BaseModel]]
    read_only: bool


class NewFact(FactWording):
    customer_id: Id


class FixFeedback(Feedback):
    resolution_id: Id = Field(description="The `id` of a fix from get_context or search_fixes.")


async def _search_fixes(
    query: ResolutionQuery, services: Services, _caller: Principal
) -> ResolutionResults:
    return await run_in_threadpool(search_resolutions, query, services)


async def _remember(fact: NewFact, services: Services, caller: Principal) -> Fact:
    caller.require_customer(fact.customer_id)
    return await run_in_threadpool(add_fact, fact.customer_id, fact, services, caller)


async def _give_feedback(
    voice: FixFeedback, services: Services, caller: Principal
) -> FeedbackReceipt:
    return await run_in_threadpool(feedback, voice.resolution_id, voice, services, caller)


def as_text(answer: BaseModel) -> str:
    """What the model reads. A context's lists would repeat it, and double its tokens."""
    if not isinstance(answer, Context):
        return answer.model_dump_json()
    lines = [answer.context or "Nothing is remembered that bears on this message."]
    if answer.resolutions:
        lines.append(f"Fix ids, in order: {', '.join(fix.id for fix in answer.resolutions)}")
    return "\n".join(lines)


TOOLS = {
    "get_context": Tool(
        "Get what is known about a customer, their relevant past tickets, and fixes that worked"
        " for others. Call it with each new customer message, before you answer.",
        ContextRequest,
        compile_context,
        read_only=True,
    ),
    "search_fixes": Tool(
        "Search anonymized fixes from all customers' solved tickets, best first. Describe the"
        " problem or quote the error, and check that a result fits before you use it.",
        ResolutionQuery,
        _search_fixes,
        read_only=True,
    ),
    "remember": Tool(
        "Store one lasting fact about a customer, such as their setup or a preference, as a short"
        " sentence. Only that customer's context will show it.",
        NewFact,
        _remember,
        read_only=False,
    ),
    "give_feedback": Tool(
        "Record whether a fix helped, once the customer has tried it and said so.",
        FixFeedback,
        _give_feedback,
        read_only=False,
    ),
}
