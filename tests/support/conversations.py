"""Builds OpenAI chat messages."""

import json


def user(text):
    return {"role": "user", "content": text}


def assistant(text, **fields):
    return {"role": "assistant", "content": text, **fields}


def calling(*calls):
    """An assistant message from (id, tool name, arguments) triples."""
    made = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for id, name, given in calls
    ]
    return assistant(None, tool_calls=made)


def result(call_id, content, **fields):
    text = json.dumps(content) if isinstance(content, dict) else content
    return {"role": "tool", "tool_call_id": call_id, "content": text, **fields}


def used(name, content, **arguments):
    """A call and its result."""
    return [calling((f"call_{name}", name, arguments)), result(f"call_{name}", content)]


def tool(name):
    return {"type": "function", "function": {"name": name, "parameters": {"type": "object"}}}


PROSE = "This sentence only fills the result, and no later call has any use for it. " * 3
