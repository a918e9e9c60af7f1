"""The context, and search within one customer's memory."""

import asyncio
from collections.abc import Callable
from typing import cast

from fastapi import APIRouter
from fastapi.routing import APIRoute

from memory_service.bootstrap import Services
from memory_service.recall.schemas import Context, ContextRequest, SearchRequest, SearchResults
from memory_service.web.dependencies import Caller, PathId, Wired

router = APIRouter(tags=["Recall"])


async def _on_own_thread[Answer](
    services: Services, call: Callable[..., Answer], *arguments: object
) -> Answer:
    """FastAPI's pool would cost two hops, and queue a question behind writes that wait."""
    return await asyncio.get_running_loop().run_in_executor(
        services.recall_threads, call, *arguments
    )


async def compile_context(request: ContextRequest, services: Wired, caller: Caller) -> Context:
    """What an agent should know before it answers this message, with sources."""
    caller.require_customer(request.customer_id)
    return await _on_own_thread(services, services.recall.context, request)


router.add_api_route("/v1/context", compile_context, methods=["POST"])
CONTEXT_ROUTE = cast(APIRoute, router.routes[0])


@router.post("/v1/customers/{customer_id}/search")
async def search_customer(
    customer_id: PathId, request: SearchRequest, services: Wired, caller: Caller
) -> SearchResults:
    """Search one customer's current facts and past messages, best first."""
    caller.require_customer(customer_id)
    search = services.recall.search
    return SearchResults(
        results=await _on_own_thread(services, search, customer_id, request.query, request.limit)
    )
