"""The HTTP application: every feature's routes behind one guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.responses import RedirectResponse

from memory_service.admin import routes as admin
from memory_service.bootstrap import Services
from memory_service.console import routes as console
from memory_service.conversations import routes as conversations
from memory_service.customers import routes as customers
from memory_service.facts import routes as facts
from memory_service.helpdesks import routes as helpdesks
from memory_service.hindsight import routes as hindsight
from memory_service.mcp_server import routes as mcp_server
from memory_service.operations import routes as operations
from memory_service.recall import routes as recall
from memory_service.recall.shortcut import ContextShortcut
from memory_service.resolutions import routes as resolutions
from memory_service.tickets import routes as tickets
from memory_service.web.guard import KEYED, Guard
from memory_service.web.problems import MEDIA_TYPE, Problem, handle_errors

# Routes are tried in order, so those that a waiting customer feels come first.
_FEATURES = (
    recall,
    conversations,
    tickets,
    facts,
    customers,
    resolutions,
    helpdesks,
    hindsight,
    mcp_server,
    admin,
    console,
    operations,
)


class Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Add what the guard does, which FastAPI can't see in the routes."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        problem = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for path, operations_by_method in schema["paths"].items():
            for operation in operations_by_method.values():
                operation["responses"]["default"]["content"] = problem
                if path.startswith(KEYED):
                    operation["security"] = [{"key": []}]
        return schema


def create_app(services: Services) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        await services.chat.aclose()

    app = Api(
        title="support-memory",
        summary="A finished ticket goes in; a few hundred cited tokens come out.",
        version=version("support-memory"),
        responses={"default": {"model": Problem, "description": "An RFC 9457 problem document."}},
        generate_unique_id_function=lambda route: route.name,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.services = services
    for feature in _FEATURES:
        app.include_router(feature.router)
    app.add_route("/", lambda _request: RedirectResponse("/docs"))
    handle_errors(app)
    app.add_middleware(ContextShortcut, services=services)
    app.add_middleware(Guard, keyring=services.keyring, rate_limit=services.settings.rate_limit)
    return app
