"""Calls to a helpdesk's API. Only paths are accepted, so credentials stay with its address."""

import time
from collections.abc import Mapping
from typing import Any

import httpx
import orjson
from pydantic import BaseModel

from memory_service.errors import ServiceError, Unavailable, Unprocessable

MAX_ANSWER_BYTES = 64 * 2**20
_OUTAGE_WAIT_SECONDS = 10
_RATE_WINDOW_SECONDS = 60
_LONGEST_WAIT_SECONDS = 3600


class Api:
    def __init__(self, name: str, client: httpx.Client) -> None:
        self._name = name
        self._client = client

    def get[Shape: BaseModel](
        self, shape: type[Shape], path: str, query: Mapping[str, str | int]
    ) -> Shape:
        return shape.model_validate(self._call("GET", path, params=query))

    def post[Shape: BaseModel](
        self, shape: type[Shape], path: str, body: Mapping[str, Any]
    ) -> Shape:
        return shape.model_validate(self._call("POST", path, json=body))

    def _call(self, method: str, path: str, **request: Any) -> Any:
        try:
            with self._client.stream(method, path, follow_redirects=False, **request) as response:
                if not response.is_success:
                    raise self._refusal(response, path)
                return orjson.loads(self._read(response))
        except httpx.RequestError as error:
            raise Unavailable(
                f"{self._name} can't be reached ({type(error).__name__}).",
                retry_after=_OUTAGE_WAIT_SECONDS,
            ) from None
        except orjson.JSONDecodeError:
            raise Unprocessable(f"{self._name} didn't answer with JSON. Check its URL.") from None

    def _read(self, response: httpx.Response) -> bytearray:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_ANSWER_BYTES:
                raise Unprocessable(f"{self._name}'s answer is over {MAX_ANSWER_BYTES >> 20} MB.")
        return body

    def _refusal(self, response: httpx.Response, path: str) -> ServiceError:
        status = response.status_code
        answered = f"{self._name} answered {status}"
        if status == 429:
            wait = _wait(response.headers, _RATE_WINDOW_SECONDS)
            return Unavailable(f"{answered}: its rate limit is used up.", retry_after=wait)
        if response.is_server_error:
            wait = _wait(response.headers, _OUTAGE_WAIT_SECONDS)
            return Unavailable(f"{answered}.", retry_after=wait)
        if status in (401, 403):
            return Unavailable(f"{answered}. Check its token, and what the token may read.")
        if response.is_redirect:
            return Unavailable(f"{answered}, a redirect, which isn't followed. Check its URL.")
        if status == 404:
            return Unprocessable(f"{answered} for {path}: it was deleted, or the URL is wrong.")
        return Unprocessable(f"{answered} for {path}.")


def _wait(headers: httpx.Headers, usual: float) -> float:
    if (delay := headers.get("Retry-After", "")).isdecimal():
        seconds = float(delay)
    elif (reset := headers.get("X-RateLimit-Reset", "")).isdecimal():
        seconds = float(reset) - time.time()
    else:
        seconds = usual
    return min(max(seconds, 1), _LONGEST_WAIT_SECONDS)
