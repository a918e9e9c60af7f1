"""Makes the several model calls of one reply look like a single completion."""

from typing import Any

from memory_service.conversations.messages import Json
from memory_service.conversations.provider import ProviderFailed

_HEAD = ("id", "created", "model", "system_fingerprint")
_SPEECH = ("content", "refusal")


class Relay:
    """Text is passed on as it comes. Tool calls wait, since some of them are ours."""

    def __init__(self, *, hide_reasoning: bool) -> None:
        self.usage: Json = {}
        self._hide_reasoning = hide_reasoning
        self._head: Json = {}
        self._started = False
        self._spoke = False
        self._gap = ""
        self._calls: dict[object, Json] = {}
        self._last_usage: Json = {}
        self._finish: str | None = None
        self._reason = "stop"
        self._groq: Json | None = None

    def pass_on(self, chunk: Json) -> Json | None:
        """The part of the provider's chunk that the caller gets now."""
        if chunk.get("x_groq"):
            self._groq = chunk["x_groq"]
        self._last_usage = (
            chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self._last_usage
        )
        if not chunk.get("choices"):
            return None
        self._head = self._head or {key: chunk[key] for key in _HEAD if key in chunk}
        choice = chunk["choices"][0]
        self._finish = choice.get("finish_reason") or self._finish
        delta = choice.get("delta") or {}
        for piece in delta.get("tool_calls") or ():
            self._collect(piece)
        said = {key: value for key, value in self._shown(delta).items() if value}
        if not said:
            return None
        if "content" in said:
            said["content"] = self._gap + said["content"]
            self._spoke, self._gap = True, ""
        return self._chunk(said, logprobs=choice.get("logprobs"))

    def end_call(self) -> list[Json]:
        """The tool calls of the model call that has just ended."""
        if self._finish is None:
            raise ProviderFailed("The LLM provider's stream ended before the reply did.")
        self.add_usage(self._last_usage)
        calls = list(self._calls.values())
        self._calls, self._last_usage = {}, {}
        self._gap = "\n\n" if self._spoke else ""
        self._reason, self._finish = self._finish, None
        return calls

    def hand_out(self, calls: list[Json]) -> Json:
        return self._chunk({"tool_calls": [{**call, "index": at} for at, call in enumerate(calls)]})

    def closing(self, *, include_usage: bool) -> list[Json]:
        chunks = [self._chunk({}, finish_reason=self._reason)]
        if self._groq:
            chunks[-1]["x_groq"] = {**self._groq, "usage": self.usage or None}
        if include_usage and self.usage:
            chunks.append({**self._chunk({}), "choices": [], "usage": self.usage})
        return chunks

    def whole(self, completion: Json, calls: list[Json]) -> Json:
        """The last model call's completion, with the caller's calls and the usage of them all."""
        choice = completion["choices"][0]
        message = {"role": "assistant", "content": None, **self._shown(choice["message"])}
        if calls:
            message["tool_calls"] = calls
        usage = {"usage": self.usage} if self.usage else {}
        return {**completion, "choices": [{**choice, "message": message}], **usage}

    def add_usage(self, usage: Json | None) -> None:
        self.usage = _summed(self.usage, usage or {})

    def _shown(self, said: Json) -> Json:
        # An agent's reasoning would give its hand-overs away.
        return {
            key: value
            for key, value in said.items()
            if key not in ("role", "tool_calls") and (key in _SPEECH or not self._hide_reasoning)
        }

    def _collect(self, piece: Json) -> None:
        blank = {"type": "function", "function": {"name": "", "arguments": ""}}
        call = self._calls.setdefault(piece.get("index", piece.get("id")), blank)
        call.update({k: v for k, v in piece.items() if v and k not in ("index", "function")})
        for key in ("name", "arguments"):
            call["function"][key] += (piece.get("function") or {}).get(key) or ""

    def _chunk(self, delta: Json, **more: Any) -> Json:
        if not self._started:
            self._started, delta = True, {"role": "assistant", **delta}
        choice = {"index": 0, "delta": delta, "finish_reason": None, **more}
        return {**self._head, "object": "chat.completion.chunk", "choices": [choice]}


def _summed(total: Any, more: Any) -> Any:
    if isinstance(total, dict) and isinstance(more, dict):
        return {key: _summed(total.get(key), more.get(key)) for key in total | more}
    if isinstance(total, int | float) and isinstance(more, int | float):
        return total + more
    return total if more is None else more
