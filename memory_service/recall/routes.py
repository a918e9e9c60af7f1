"""The context, and search within one customer's memory."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from memory_service.recall.schemas import Context, ContextRequest, SearchRequest, SearchResults
from memory_service.web.dependencies import Caller, PathId, Wired

router = APIRouter(tags=["Recall"])

# These are async because FastAPI would send a plain function to a thread twice, not once.


@router.post("/v1/context")
async def compile_context(request: ContextRequest, services: Wired, caller: Caller) -> Context:
    """What an agent should know before it answers this message, with sources."""
    caller.require_customer(request.customer_id)
    return await run_in_threadpool(services.recall.context, request)


@router.post("/v1/customers/{customer_id}/search")
async def search_customer(
    customer_id: PathId, request: SearchRequest, services: Wired, caller: Caller
) -> SearchResults:
    """Search one customer's current facts and past messages, best first."""
    caller.require_customer(customer_id)
    search = services.recall.search
    return SearchResults(
        results=await run_in_threadpool(search, customer_id, request.query, request.limit)
    )
