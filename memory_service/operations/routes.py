from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel

from memory_service.errors import Unavailable
from memory_service.operations.metrics import render_metrics
from memory_service.web.dependencies import Unconfined, Wired

router = APIRouter(tags=["Operations"])


class Health(BaseModel):
    status: str = "ok"


@router.get("/healthz")
async def healthz() -> Health:
    """The process is alive."""
    return Health()


@router.get("/readyz")
def readyz(services: Wired) -> Health:
    """The ledger and the index answer. Redis and the LLM aren't needed to accept or recall."""
    if services.indexer.missing():
        raise Unavailable("The index is being built from the ledger.", retry_after=2)
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(services: Wired, _caller: Unconfined) -> Response:
    """Prometheus metrics."""
    return Response(render_metrics(services.ledger), media_type=CONTENT_TYPE_LATEST)
