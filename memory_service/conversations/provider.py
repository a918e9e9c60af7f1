"""Calls to Groq or another OpenAI-compatible server, over connections that stay open."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx
from pydantic import BaseModel

from memory_service.conversations.messages import Json
from memory_service.errors import RateLimited, ServiceError, TooLarge, Unavailable
from memory_service.llm import LlmEndpoint

_TIMEOUT = httpx.Timeout(120, connect=5, pool=10)
_LIMITS = httpx.Limits(max_connections=1000, max_keepalive_connections=100, keepalive_expiry=60)
_FLEX_TIER_FULL = 498
_IDENTIFIER = re.compile(r"[a-z_][a-z_\d.\[\]]{0,60}")


class ProviderRefused(ServiceError):
    status = 400
    title = "The LLM provider refused the request"


class ProviderFailed(ServiceError):
    status = 502
    title = "The LLM provider failed"


class ProviderTimedOut(ServiceError):
    status = 504
    title = "The LLM provider timed out"


class _Function(BaseModel):
    name: str | None = None
    arguments: str | None = None


class _Call(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None


class _Said(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None


class _Delta(BaseModel):
    delta: _Said | None = None


class _Chunk(BaseModel):
    """The parts of an answer that we read. The rest passes through."""

    choices: list[_Delta] = []
    usage: Json | None = None
    x_groq: Json | None = None


class _Choice(BaseModel):
    message: _Said


class _Completion(BaseModel):
    choices: tuple[_Choice]
    usage: Json | None = None


class Provider:
    def __init__(self, endpoint: LlmEndpoint) -> None:
        self.model = endpoint.model
        self._key_setting = "GROQ_API_KEY" if endpoint.is_groq else "SUPPORT_MEMORY_LLM_API_KEY"
        self._url = httpx.URL(f"{endpoint.url}/chat/completions")
        headers = {"Content-Type": "application/json"}
        if endpoint.key:
            headers["Authorization"] = f"Bearer {endpoint.key}"
        self._http = httpx.AsyncClient(headers=headers, timeout=_TIMEOUT, limits=_LIMITS)

    async def complete(self, body: Json) -> Json:
        async with self._post(body) as response:
            return _parsed(await response.aread(), _Completion)

    async def stream(self, body: Json) -> AsyncGenerator[Json]:
        async with self._post({**body, "stream": True}) as response:
            # Split as bytes: httpx's line reader also breaks at U+2028, which JSON may hold.
            rest = b""
            async for received in response.aiter_bytes():
                *lines, rest = (rest + received).split(b"\n")
                for line in lines:
                    data = line.removeprefix(b"data:").strip()
                    if line.startswith(b"data:") and data not in (b"", b"[DONE]"):
                        yield _parsed(data, _Chunk)

    async def aclose(self) -> None:
        await self._http.aclose()

    @asynccontextmanager
    async def _post(self, body: Json) -> AsyncIterator[httpx.Response]:
        try:
            async with self._http.stream("POST", self._url, content=json.dumps(body)) as response:
                if not response.is_success:
                    await response.aread()
                    raise self._refusal(response)
                yield response
        except httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout:
            raise Unavailable("The LLM provider can't be reached.", retry_after=2) from None
        except httpx.TimeoutException:
            raise ProviderTimedOut(f"The LLM provider was silent for {_TIMEOUT.read} s.") from None
        except httpx.HTTPError:
            raise ProviderFailed("The connection to the LLM provider broke.") from None

    def _refusal(self, response: httpx.Response) -> ServiceError:
        status = response.status_code
        error = None
        with suppress(ValueError, AttributeError):
            error = response.json().get("error")
        said = f"The LLM provider answered {status}{_cause(error)}."
        if status in (429, _FLEX_TIER_FULL):
            wait = response.headers.get("Retry-After", "")
            return RateLimited(said, retry_after=int(wait) if wait.isdecimal() else 1)
        if status in (401, 403):
            return ProviderFailed(f"{said} Check {self._key_setting}.")
        if status == 404 or "model_decommissioned" in said:
            return ProviderFailed(f"{said} Check SUPPORT_MEMORY_LLM_MODEL and the server's URL.")
        if status == 413:
            return TooLarge(f"{said} Shorten the conversation or lower max_completion_tokens.")
        return ProviderRefused(said) if status in (400, 422) else ProviderFailed(said)


def _parsed(data: bytes, shape: type[BaseModel]) -> Json:
    try:
        answer: Json = json.loads(data)
        # Groq reports a stream that it had to stop under its own key.
        if error := answer.get("error") or (answer.get("x_groq") or {}).get("error"):
            raise ProviderFailed(f"The LLM provider stopped with an error{_cause(error)}.")
        shape.model_validate(answer)
    except ValueError, AttributeError:
        raise ProviderFailed("The LLM provider's answer is not a chat completion.") from None
    return answer


def _cause(error: Any) -> str:
    """An error's code and parameter. Its message may quote the prompt, so it is never shown."""
    if not isinstance(error, dict):
        return ""
    named = (error.get("code") or error.get("type"), error.get("param"))
    safe = [name for name in named if isinstance(name, str) and _IDENTIFIER.fullmatch(name)]
    return f" ({', '.join(safe)})" if safe else ""
