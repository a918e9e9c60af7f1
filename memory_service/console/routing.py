"""What every console route shares: strict headers, and errors as pages."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute

from memory_service.console.rendering import ROOT, link, render
from memory_service.console.visit import Visit, origin_of, redirect
from memory_service.errors import Invalid, ServiceError, Unauthorized, Unavailable

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # A browser must keep no copy of a page about a customer who is later erased.
    "Cache-Control": "no-store",
}


class ConsoleRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                response = await handle(request)
            except Unauthorized:
                response = redirect(link("sign-in", back=await origin_of(request)))
            except RequestValidationError as error:
                response = await run_in_threadpool(_refusal, request, _invalid(error))
            except ServiceError as error:
                response = await run_in_threadpool(_refusal, request, error)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return answer


def console_router() -> APIRouter:
    return APIRouter(prefix=ROOT, route_class=ConsoleRoute, include_in_schema=False)


def _invalid(error: RequestValidationError) -> Invalid:
    fault = error.errors()[0]
    return Invalid(f"{fault['loc'][-1]}: {fault['msg'].removeprefix('Value error, ')}.")


def _refusal(request: Request, error: ServiceError) -> Response:
    visit: Visit | None = getattr(request.state, "visit", None)
    if visit and request.method == "POST":
        return visit.done(error.detail, tone="bad")
    # The frame around a page reads the ledger, which may be the very thing that is down.
    if visit and not isinstance(error, Unavailable):
        return visit.show("error.html", error.status, error=error)
    return HTMLResponse(render("error.html", error=error), error.status)
