"""The one place where errors become RFC 9457 problem documents."""

import math
from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from memory_service.errors import Invalid, ServiceError, Unauthorized

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 20


class Fault(BaseModel):
    field: str = Field(examples=["messages.0.role"])
    message: str


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[Fault] = []


def problem_for(error: ServiceError, path: str) -> JSONResponse:
    headers = {}
    if error.retry_after is not None:
        headers["Retry-After"] = str(math.ceil(error.retry_after))
    if isinstance(error, Unauthorized):
        headers["WWW-Authenticate"] = "Bearer"
    faults = [Fault(field=error.field, message=error.detail)] if error.field else []
    problem = Problem(title=error.title, status=error.status, detail=error.detail, errors=faults)
    return _answer(problem, path, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(ServiceError)
    async def refused(request: Request, error: ServiceError) -> JSONResponse:
        return problem_for(error, request.scope["path"])

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = [
            # Only the place and the rule are told: the input may be ticket text.
            Fault(field=_field(fault["loc"]), message=fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()[:_MOST_FAULTS]
        ]
        detail = "; ".join(f"{fault.field}: {fault.message}" for fault in faults[:3])
        detail += ". Nothing was stored."
        problem = Problem(title=Invalid.title, status=Invalid.status, detail=detail, errors=faults)
        return _answer(problem, request.scope["path"])

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        title = HTTPStatus(error.status_code).phrase
        detail = f"{error.detail}. The routes are listed at /docs."
        problem = Problem(title=title, status=error.status_code, detail=detail)
        return _answer(problem, request.scope["path"], error.headers)


def _field(location: Sequence[str | int]) -> str:
    return ".".join(str(part)[:64] for part in location[1:] or location)


def _answer(problem: Problem, path: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    document = problem.model_dump()
    if path.endswith("/chat/completions"):
        # The member that OpenAI's clients read.
        document["error"] = {"message": problem.detail, "type": problem.title}
    return JSONResponse(document, problem.status, headers, MEDIA_TYPE)
