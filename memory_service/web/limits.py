"""Limits on a request's size, shape and rate, each checked before any costly work."""

import time

import numpy as np
import orjson

from memory_service.errors import Malformed, RateLimited, TooLarge

MAX_BODY_BYTES = 16 * 1024 * 1024
MAX_NESTING = 64
MAX_VALUES = 1_000_000
# A key may send this many seconds' worth of requests at once.
_BURST_SECONDS = 2


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise TooLarge(f"The body is over the limit of {MAX_BODY_BYTES // 2**20} MB.")


def checked_json(body: bytes) -> object:
    if body.count(b"[") + body.count(b"{") > MAX_NESTING or body.count(b",") > MAX_VALUES:
        _check_shape(body)
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Malformed(f"The body is not valid JSON: {error.msg} at {where}.") from None


def _check_shape(body: bytes) -> None:
    """Measure the document without building it, which is what a hostile one makes costly."""
    text = np.frombuffer(body.replace(b"\\\\", b"").replace(b'\\"', b""), dtype=np.uint8)
    outside_strings = text[~np.logical_xor.accumulate(text == ord('"'))].tobytes()
    if sum(map(outside_strings.count, b",[{")) > MAX_VALUES:
        raise TooLarge(f"The body holds more than {MAX_VALUES:,} JSON values.")
    marks = np.frombuffer(outside_strings, dtype=np.uint8)
    opens = (marks == ord("[")) | (marks == ord("{"))
    brackets = opens | (marks == ord("]")) | (marks == ord("}"))
    steps = opens[brackets][: 2 * MAX_VALUES].astype(np.int32) * 2 - 1
    if steps.cumsum().max(initial=0) > MAX_NESTING:
        raise Malformed(f"The body is nested more than {MAX_NESTING} levels deep.")


class RateLimiter:
    """A token bucket for each key. Only the event loop calls it, so it needs no lock."""

    def __init__(self, per_second: int) -> None:
        self._per_second = per_second
        self._full_at: dict[str, float] = {}

    def admit(self, key_id: str) -> None:
        moment = time.monotonic()
        full_at = max(self._full_at.get(key_id, 0.0), moment) + 1 / self._per_second
        if full_at - moment > _BURST_SECONDS:
            detail = f"This key is over its limit of {self._per_second} requests a second."
            raise RateLimited(detail, retry_after=full_at - moment - _BURST_SECONDS)
        self._full_at[key_id] = full_at
