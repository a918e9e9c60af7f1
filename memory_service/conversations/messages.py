"""OpenAI chat messages. They stay dictionaries, so fields that we don't know pass through."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Count = Callable[[str], int]

# The tokenizer needs a few hundred bytes a character, so long texts are counted in slices.
_SLICE = 50_000


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str


def is_result(message: Json) -> bool:
    return message["role"] in ("tool", "function")


def is_instruction(message: Json) -> bool:
    return message["role"] in ("system", "developer")


def text_of(message: Json) -> str:
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if isinstance(part.get("text"), str))
    return content or ""


def read_call(call: Json) -> Call:
    target = call.get("function") or call.get("custom") or {}
    arguments = target.get("arguments") or target.get("input") or ""
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return Call(call.get("id") or "", target.get("name") or "", written)


def calls_of(message: Json) -> list[Call]:
    return [read_call(call) for call in message.get("tool_calls") or ()]


def tool_name(tool: Json) -> str:
    return read_call(tool).name


def texts_of(message: Json) -> Iterator[str]:
    """Everything in a message that a model reads."""
    yield text_of(message)
    for call in calls_of(message):
        yield call.name
        yield call.arguments


def count_tokens(texts: Iterable[str], count: Count) -> int:
    return sum(
        # JSON can carry half of a surrogate pair, which the tokenizer refuses.
        count(text[start : start + _SLICE].encode(errors="replace").decode())
        for text in texts
        for start in range(0, len(text), _SLICE)
    )


def prompt_tokens(messages: list[Json], tools: list[Json], count: Count) -> int:
    texts = [text for message in messages for text in texts_of(message)]
    return count_tokens([*texts, *map(json.dumps, tools)], count)


def function_tool(name: str, description: str, properties: Json | None = None) -> Json:
    parameters = {"type": "object", "properties": properties or {}}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}
