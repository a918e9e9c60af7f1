"""The note that stands in for a pruned result: the fields asked for, then its identifiers."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from memory_service.conversations import compact
from memory_service.conversations.compact import Literal

MARK = "[pruned]"
MAX_IDENTIFIERS = 500

_MAX_NAME_WORDS = 5
_MAX_NAME_CHARACTERS = 60
_MAX_CODE_CHARACTERS = 300
_MAX_ERROR_CHARACTERS = 200

_WORD = re.compile(r"""[^\s"'`,;|*=\\(){}\[\]<>]+""")
_TEXT_WORD = re.compile(r"""https?://[^\s"'<>)\]]+|""" + _WORD.pattern)
_CODE = re.compile(r"[\d@_]|://|^[A-Z-]{5,}$")
_ID_AS_KEY = re.compile(r"\d\D*\d|@|^[A-Z][A-Z\d-]+$")
_KEY_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ID_KEYS = frozenset({"id", "ids", "number", "no", "code", "ref", "reference", "sku", "zip"})
_BOOKKEEPING_KEYS = frozenset({"created", "updated", "modified", "etag"})
_FAILURE = re.compile(r"\s*(error|exception|fail|traceback)", re.IGNORECASE)


class Mentions:
    """What the window says for good. A note needn't say it again."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._unread: list[str] = []

    def add(self, text: str) -> None:
        self._unread.append(text)

    def __contains__(self, value: str) -> bool:
        while self._unread:
            text = self._unread.pop()
            self._words.update(word.rstrip(".:!?") for word in _WORD.findall(text))
            self._words.update(re.findall(r'"([^"]*)"', text))
        return value in self._words


def is_note(text: str) -> bool:
    return text.startswith(MARK)


def fields_of(text: str) -> Any:
    """The data in a result, be it JSON, compact or a note. None if it is plain text."""
    if is_note(text):
        return compact.read_start(text.removeprefix(f"{MARK} "))[0]
    return compact.read(text)


def write_note(text: str, keep: Collection[str], mentions: Mentions) -> str:
    value = compact.read(text)
    if value is None:
        # That a call failed matters more than anything it names.
        kept = text[:_MAX_ERROR_CHARACTERS] if _FAILURE.match(text) else ""
        found = _codes_in(text)
    else:
        fields = _select(value, [tuple(name.split(".")) for name in keep], ())
        kept = compact.write(fields) if fields else ""
        found = _identifiers(value, [])
    in_fields = Mentions()
    in_fields.add(kept)
    new = [one for one in dict.fromkeys(found) if one not in mentions and one not in in_fields]
    listed = [compact.quote(one) for one in new[:MAX_IDENTIFIERS]]
    if len(new) > MAX_IDENTIFIERS:
        listed.append(f"(and {len(new) - MAX_IDENTIFIERS} more)")
    return " ".join(filter(None, [MARK, kept, *listed]))


def _select(value: Any, names: list[tuple[str, ...]], path: tuple[str, ...]) -> Any:
    """The value cut down to the named fields, each where it was. A name matches a path's end."""
    if isinstance(value, list):
        return [kept for item in value if (kept := _select(item, names, path))]
    if not isinstance(value, dict):
        return None
    fields = {}
    for key, item in value.items():
        inner = (*path, key)
        if any(inner[-len(name) :] == name for name in names) or _is_error(inner, item):
            fields[key] = item
        elif kept := _select(item, names, inner):
            fields[key] = kept
    return fields


def _is_error(path: tuple[str, ...], item: Any) -> bool:
    if path not in (("error",), ("errors",)) or not item or item in ("null", "false"):
        return False
    return len(compact.write(item)) <= _MAX_ERROR_CHARACTERS


def _identifiers(value: Any, key_words: list[str]) -> Iterator[str]:
    """Whatever a later call could take as an argument: codes, dates, names and other labels."""
    if isinstance(value, dict):
        # Keys can be data too: the choices in a price list, or the ids in a map of records.
        lists_choices = key_words and all(isinstance(item, Literal) for item in value.values())
        for name, item in value.items():
            if lists_choices or _ID_AS_KEY.search(name):
                yield name
            yield from _identifiers(item, [word.lower() for word in _KEY_WORD.findall(name)[-4:]])
    elif isinstance(value, list):
        for item in value:
            yield from _identifiers(item, key_words)
    else:
        yield from _identifiers_in_scalar(value, key_words)


def _identifiers_in_scalar(value: str, key_words: list[str]) -> Iterator[str]:
    is_id = bool(key_words) and key_words[-1] in _ID_KEYS
    if isinstance(value, Literal):
        if value.isdigit() and (is_id or len(value) > 5):
            yield value
    elif not is_id and _BOOKKEEPING_KEYS.intersection(key_words):
        return
    elif _is_name(value):
        if is_id or len(value) > 3 or _CODE.search(value):
            yield value
    else:
        yield from _codes_in(value)


def _is_name(value: str) -> bool:
    """Short enough to name something, as opposed to a sentence or a blob."""
    words = len(value.split())
    if words == 1 and value.isascii():
        return len(value) <= _MAX_CODE_CHARACTERS
    return 0 < words <= _MAX_NAME_WORDS and len(value) <= _MAX_NAME_CHARACTERS


def _codes_in(text: str) -> Iterator[str]:
    for match in _TEXT_WORD.finditer(text):
        word = match.group().strip(".:!?")
        if 3 < len(word) <= _MAX_CODE_CHARACTERS and _CODE.search(word):
            yield word
