"""Calls the LLM, and sorts its failures into those to wait out, to shrink for and to count.

The SDK's exceptions can quote the prompt, so none is passed on: only a status leaves here.
"""

import logging
import random
import re
from typing import Any

import groq
import httpx
from pydantic import BaseModel, Field, ValidationError

from memory_service.errors import ServiceError, Unavailable, Unprocessable
from memory_service.llm import LlmEndpoint
from workers.extraction.llm.prompt import Findings

TIMEOUT_SECONDS = 120.0
_MISCONFIGURED_WAIT = 60.0
_LONGEST_WAIT = 24 * 3600.0
_UNKNOWN_MODEL = {"model_not_found", "model_decommissioned"}
_PAST_CONTEXT = {"context_length_exceeded", "exceed_context_size_error"}
_SCHEMA = {"name": "findings", "strict": True, "schema": Findings.model_json_schema()}
_FENCE = re.compile(r"^\s*```(?:json)?|```\s*$")


class PromptTooLarge(Unprocessable):
    """Waiting never helps, but a smaller request may."""


class BadAnswer(Unprocessable):
    """The model wrote something other than the JSON that was asked for, or ran out of room."""

    def __init__(self, tokens: int = 0) -> None:
        super().__init__("The LLM's answer was cut short or was not the JSON that was asked for.")
        self.tokens = tokens


class _Refused(Unprocessable):
    """The server does not take the request as it is."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message


class _Usage(BaseModel):
    total_tokens: int = 0


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class LlmClient:
    def __init__(self, endpoint: LlmEndpoint, timeout: float = TIMEOUT_SECONDS) -> None:
        # At its debug level the SDK logs each prompt.
        logging.getLogger("groq._base_client").setLevel(logging.INFO)
        self._endpoint = endpoint
        self._takes_schema = "llama" not in endpoint.model.lower()
        self._sdk = groq.Groq(
            # Given no key, the SDK would send GROQ_API_KEY to whichever server this is.
            api_key=endpoint.key or "none",
            base_url=endpoint.url,
            max_retries=0,
            timeout=httpx.Timeout(timeout, connect=5),
        )

    def ask(self, messages: list[dict[str, str]], room: int) -> tuple[Findings, int]:
        """The model's findings and the tokens spent. `room` limits the answer's tokens."""
        if not self._takes_schema:
            return self._complete(messages, room, {"type": "json_object"})
        try:
            return self._complete(messages, room, {"type": "json_schema", "json_schema": _SCHEMA})
        except _Refused:
            answer = self._complete(messages, room, {"type": "json_object"})
            self._takes_schema = False
            return answer

    def models(self) -> list[str]:
        return [model.id for model in self._call(_Models, "/models").data]

    def _complete(
        self, messages: list[dict[str, str]], room: int, response_format: dict[str, Any]
    ) -> tuple[Findings, int]:
        body = {
            "model": self._endpoint.model,
            "messages": messages,
            "temperature": 0,
            "response_format": response_format,
            "max_completion_tokens" if self._endpoint.is_groq else "max_tokens": room,
        }
        if "gpt-oss" in self._endpoint.model:
            # Reasoning is paid for out of the answer's room.
            body["reasoning_effort"] = "low"
        completion = self._call(_Completion, "/chat/completions", body)
        tokens = completion.usage.total_tokens if completion.usage else 0
        content = _FENCE.sub("", completion.choices[0].message.content or "")
        try:
            return Findings.model_validate_json(content), tokens
        except ValidationError:
            raise BadAnswer(tokens) from None

    def _call[Shape: BaseModel](
        self, shape: type[Shape], path: str, body: dict[str, Any] | None = None
    ) -> Shape:
        # The SDK's named methods put /openai/v1 before the path, which only Groq serves.
        try:
            if body is None:
                response = self._sdk.get(path, cast_to=httpx.Response)
            else:
                response = self._sdk.post(path, cast_to=httpx.Response, body=body)
            return shape.model_validate_json(response.content)
        except groq.APIStatusError as error:
            raise _explain(error, self._endpoint.model) from None
        except groq.APITimeoutError:
            raise Unavailable("The LLM did not answer in time.") from None
        except groq.APIConnectionError:
            raise Unavailable("The LLM could not be reached.") from None
        except ValidationError:
            raise Unavailable(
                "The LLM's URL does not answer as an OpenAI-compatible server does.",
                retry_after=_MISCONFIGURED_WAIT,
            ) from None


def check_llm(endpoint: LlmEndpoint) -> None:
    """Raise `Unavailable` unless the server takes the key and lists the model."""
    try:
        served = LlmClient(endpoint, timeout=10).models()
    except Unprocessable as refusal:
        raise Unavailable(refusal.detail) from None
    if not {endpoint.model, f"{endpoint.model}:latest"}.intersection(served):
        raise Unavailable(
            f"The LLM server does not list the model {endpoint.model!r}. "
            f"Set SUPPORT_MEMORY_LLM_MODEL to one of: {', '.join(sorted(served)[:20])}."
        )


def _explain(error: groq.APIStatusError, model: str) -> ServiceError:
    status, codes = error.status_code, _codes(error.body)
    if status in (401, 402, 403):
        return Unavailable(
            f"The LLM refused the key ({status}). "
            "Check GROQ_API_KEY or SUPPORT_MEMORY_LLM_API_KEY.",
            retry_after=_MISCONFIGURED_WAIT,
        )
    if status in (404, 405) or codes & _UNKNOWN_MODEL:
        return Unavailable(
            f"The model {model!r} is unknown or withdrawn, or the URL is wrong ({status}). "
            "Check SUPPORT_MEMORY_LLM_MODEL and SUPPORT_MEMORY_LLM_URL.",
            retry_after=_MISCONFIGURED_WAIT,
        )
    # Groq gives a 413 the code of a rate limit, so only the status tells them apart.
    if status == 413 or codes & _PAST_CONTEXT:
        return PromptTooLarge("The LLM refused even the smallest request as too large.")
    if status == 429:
        return Unavailable("The LLM's rate limit was reached.", retry_after=_wait(error.response))
    if status == 498:
        return Unavailable("The LLM has no spare capacity.", retry_after=random.uniform(5, 30))
    if status in (408, 409) or status >= 500:
        return Unavailable(f"The LLM is failing ({status}).", retry_after=_wait(error.response))
    if "json_validate_failed" in codes:
        return BadAnswer()
    return _Refused(f"The LLM refused the request ({status}).")


def _codes(body: object) -> set[str]:
    error = body.get("error") if isinstance(body, dict) else None
    return {str(error.get(key)) for key in ("code", "type")} if isinstance(error, dict) else set()


def _wait(response: httpx.Response) -> float | None:
    seconds = response.headers.get("retry-after", "")
    return min(float(seconds), _LONGEST_WAIT) if re.fullmatch(r"\d+(\.\d+)?", seconds) else None
