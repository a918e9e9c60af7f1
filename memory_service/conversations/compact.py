"""A notation for JSON that takes fewer tokens and loses nothing.

    {"id": "A1", "legs": [{"to": "SEA", "fare": 51}, {"to": "San Jose", "fare": 87}]}
    {id: A1 legs: [<to fare> (SEA 51) ("San Jose" 87)]}

Commas go, and so do quotes wherever a string can't be taken for anything else. Objects that share
their keys become rows under one header. Numbers keep their spelling, and keys their order.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

MAX_DEPTH = 32
MAX_CHARACTERS = 1_000_000
# Each row stands for all its keys, so a long one would make a short text costly to read.
_MAX_HEADER_KEY = 64

Header = dict[str, "Header | None"]

_LITERAL = re.compile(r"true|false|null|NaN|-?Infinity|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?")
_BARE = re.compile(r'[^\s"\\,(){}\[\]<>]++(?<!:)')
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[(){}\[\]<>]|[^\s"(){}\[\]<>]+|"')


class Literal(str):
    """A number, `true`, `false` or `null`, as it was spelled."""

    __slots__ = ()


def read(text: str) -> Any:
    """The object or array in a text, JSON or compact. None for any other text."""
    if len(text) > MAX_CHARACTERS or not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return _read_json(text)
    except ValueError, RecursionError:
        value, rest = read_start(text)
        return None if rest else value


def read_start(text: str) -> tuple[Any, str]:
    """The compact object or array that a text starts with, if any, and the text after it."""
    if len(text) > MAX_CHARACTERS or not text.startswith(("{", "[")):
        return None, text
    tokens = (match.group() for match in _TOKEN.finditer(text))
    try:
        value = _parse(next(tokens), tokens, None, 0)
    except ValueError, StopIteration:
        return None, text
    # The parser is lenient. Only a text that we would have written counts as compact.
    written = write(value)
    return (value, text[len(written) :]) if text.startswith(written) else (None, text)


def write(value: Any, header: Header | None = None) -> str:
    if isinstance(value, str):
        return _write_scalar(value)
    if header and isinstance(value, dict):
        return f"({' '.join(write(value[key], inner) for key, inner in header.items())})"
    items = value.values() if isinstance(value, dict) else value
    parts = []
    if not header and (header := _shared_header(items)):
        parts.append(_write_header(header))
    if isinstance(value, list):
        return f"[{' '.join(parts + [write(item, header) for item in value])}]"
    parts += [f"{quote(key)}: {write(item, header)}" for key, item in value.items()]
    return f"{{{' '.join(parts)}}}"


def _read_json(text: str) -> Any:
    value = json.loads(
        text,
        parse_int=Literal,
        parse_float=Literal,
        parse_constant=Literal,
        object_pairs_hook=_distinct_keys,
    )
    return _with_literals(value, 0)


def _distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def _with_literals(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(value, dict):
        return {key: _with_literals(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_literals(item, depth + 1) for item in value]
    return value if isinstance(value, str) else Literal(json.dumps(value))


def _write_scalar(text: str) -> str:
    if isinstance(text, Literal):
        return text
    return f'"{text}"' if _LITERAL.fullmatch(text) else quote(text)


def quote(text: str) -> str:
    """The text itself if it reads as one word, or else a JSON string."""
    if _BARE.fullmatch(text) and text.isprintable():
        return text
    # Only a lone surrogate has to be escaped beyond what JSON demands.
    return json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _shared_header(items: Iterable[Any]) -> Header | None:
    """The keys of the items, looking through arrays, if two or more all have the same ones."""
    rows = list(_flatten(items))
    if len(rows) < 2 or not all(isinstance(row, dict) for row in rows):
        return None
    keys = list(rows[0])
    if not keys or max(map(len, keys)) > _MAX_HEADER_KEY or any(list(row) != keys for row in rows):
        return None
    return {key: _shared_header(row[key] for row in rows) for key in keys}


def _flatten(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list):
            yield from _flatten(item)
        else:
            yield item


def _write_header(header: Header) -> str:
    columns = (
        quote(key) + (_write_header(inner) if inner else "") for key, inner in header.items()
    )
    return f"<{' '.join(columns)}>"


def _parse(token: str, tokens: Iterator[str], header: Header | None, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if token == "(" and header:
        row = {key: _parse(next(tokens), tokens, inner, depth + 1) for key, inner in header.items()}
        next(tokens)
        return row
    if token not in ("[", "{"):
        return Literal(token) if _LITERAL.fullmatch(token) else _unquote(token)
    is_array = token == "["
    items, fields = [], {}
    while (token := next(tokens)) not in ("]", "}"):
        if token == "<":
            header = _parse_header(tokens, depth + 1)
        elif is_array:
            items.append(_parse(token, tokens, header, depth + 1))
        else:
            key = _unquote(token + next(tokens) if token.startswith('"') else token, suffix=":")
            fields[key] = _parse(next(tokens), tokens, header, depth + 1)
    return items if is_array else fields


def _parse_header(tokens: Iterator[str], depth: int) -> Header:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    header: Header = {}
    key = ""
    while (token := next(tokens)) != ">":
        if token == "<":
            header[key] = _parse_header(tokens, depth + 1)
        elif len(key := _unquote(token)) <= _MAX_HEADER_KEY:
            header[key] = None
        else:
            raise ValueError("a header's key is too long")
    return header


def _unquote(token: str, suffix: str = "") -> str:
    token = token.removesuffix(suffix)
    return str(json.loads(token)) if token.startswith('"') else token
