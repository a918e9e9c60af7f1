"""Answering a well-formed context call ahead of FastAPI's routing, which takes a tenth of it."""

from pydantic import ValidationError
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from memory_service.bootstrap import Services
from memory_service.recall.routes import CONTEXT_ROUTE, compile_context
from memory_service.recall.schemas import ContextRequest


class ContextShortcut:
    """Stands behind the guard. Any other request goes on to its route, a faulty one included."""

    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = _context_request(scope)
        if request is None:
            return await self._app(scope, receive, send)
        scope["route"] = CONTEXT_ROUTE
        context = await compile_context(request, self._services, scope["state"]["principal"])
        answer = Response(context.model_dump_json(), media_type="application/json")
        return await answer(scope, receive, send)


def _context_request(scope: Scope) -> ContextRequest | None:
    if scope.get("path") != CONTEXT_ROUTE.path or scope["method"] != "POST":
        return None
    try:
        return ContextRequest.model_validate(scope["state"].get("json"))
    except ValidationError:
        return None
