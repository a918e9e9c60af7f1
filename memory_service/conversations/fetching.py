"""The tool through which a model gets a pruned result back. We answer it ourselves."""

import json
from contextlib import suppress

from memory_service.conversations.messages import function_tool
from memory_service.conversations.notes import MARK, is_note
from memory_service.conversations.window import Result

FETCH = "fetch_pruned_result"

FETCH_TOOL = function_tool(
    FETCH,
    f"Get in full a tool result shown as {MARK}, which lists only values not seen above it.",
    {
        "tool": {"type": "string"},
        "call": {"type": "integer", "description": "Which call of it, from 1. Default: the last"},
    },
)


def fetch_result(results: list[Result], arguments: str) -> str:
    asked = {}
    with suppress(ValueError, TypeError):
        asked = dict(json.loads(arguments))
    found = [result for result in results if result.call.name == asked.get("tool")]
    if not found:
        names = ", ".join(dict.fromkeys(result.call.name for result in results if result.spent))
        return f"Set `tool` to a tool with a pruned result: {names or 'there is none'}."
    number = asked.get("call") or len(found)
    if not isinstance(number, int) or not 1 <= number <= len(found):
        return f"Set `call` to a number from 1 to {len(found)}."
    text = found[number - 1].text
    return "That result is no longer held. Call its tool again." if is_note(text) else text
