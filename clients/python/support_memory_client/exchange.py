"""One call's request, its answer and whether to try again. Nothing here does I/O."""

import json
import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any, cast
from urllib.parse import quote

import httpx

from support_memory_client.errors import ApiError
from support_memory_client.types import Id

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout)
# A time-out is left out: it is the caller's bound, and a retry would multiply it.
_DROPPED = (httpx.NetworkError, httpx.RemoteProtocolError)
_UNAVAILABLE = (502, 503, 504)


@dataclass(frozen=True)
class Call[T]:
    method: str
    path: str
    body: Mapping[str, object] | None = None
    member: str | None = None
    """The member of the answer to return, if not all of it."""
    repeatable: bool = True
    """Arriving twice has the same effect and answer as arriving once."""
    slow: bool = False

    def content(self) -> bytes | None:
        if self.body is None:
            return None
        given = {name: value for name, value in self.body.items() if value is not None}
        return json.dumps(given, default=_as_json, ensure_ascii=False).encode()

    def read(self, response: httpx.Response) -> T:
        media_type = response.headers.get("content-type", "")
        if not (response.is_success and media_type.startswith("application/json")):
            raise _refusal(response, is_problem=media_type.startswith("application/problem+json"))
        answer = response.json()
        return cast(T, answer[self.member] if self.member else answer)

    def pause_after(self, error: ApiError | httpx.RequestError, attempt: int) -> float | None:
        """The seconds to wait before the next attempt, or None if there must be none."""
        backoff = min(_FIRST_PAUSE_SECONDS * 2.0**attempt, _LONGEST_PAUSE_SECONDS)
        pause = backoff * random.uniform(0.5, 1)
        if isinstance(error, ApiError):
            safe = error.status == 429 or (self.repeatable and error.status in _UNAVAILABLE)
            pause = max(pause, error.retry_after or 0)
        else:
            safe = isinstance(error, _NEVER_SENT + _DROPPED if self.repeatable else _NEVER_SENT)
        return pause if safe and pause <= _LONGEST_PAUSE_SECONDS else None


def path(template: str, *ids: Id) -> str:
    # URLs drop a segment of dots: deleting the fact `..` would erase its customer.
    if not all(str(id).strip(" .") for id in ids):
        raise ValueError("An id needs more than spaces and dots.")
    return template.format(*(quote(str(id), safe="") for id in ids))


def _as_json(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"A {type(value).__name__} can't be sent as JSON.")


def _refusal(response: httpx.Response, *, is_problem: bool) -> ApiError:
    problem: dict[str, Any] = response.json() if is_problem else {}
    retry_after = None
    with suppress(KeyError, ValueError):
        retry_after = float(response.headers["retry-after"])
    return ApiError(
        response.status_code,
        problem.get("detail", "The answer is not support-memory's. Check the URL and any proxy."),
        problem.get("errors", []),
        response.headers.get("x-request-id"),
        retry_after,
    )
