"""Field types that every request shares, and the values that every feature makes."""

import hashlib
import re
import secrets
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, StringConstraints

MAX_ID_CHARACTERS = 256
MAX_TEXT_CHARACTERS = 1_000_000

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def _number_as_text(value: object) -> object:
    # Spreadsheets write 1041 as 1041.0. Past 2**53 a float has already lost digits.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return str(value) if isinstance(value, int) and not isinstance(value, bool) else value


def addressable(value: str) -> str:
    if not value.strip(" .") or _CONTROL.search(value):
        raise ValueError("an id needs more than spaces and dots, and no control characters")
    return value


def _storable(value: str) -> str:
    # PostgreSQL can't store NUL, which pasted logs sometimes hold.
    return value.replace("\x00", "")


def _in_utc(value: datetime) -> datetime:
    if not 1970 <= value.year <= 2200:
        raise ValueError("the year must lie between 1970 and 2200")
    return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


Id = Annotated[
    str,
    StringConstraints(min_length=1, max_length=MAX_ID_CHARACTERS),
    BeforeValidator(_number_as_text, json_schema_input_type=str | int),
    AfterValidator(addressable),
]
Line = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_storable)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARACTERS), AfterValidator(_storable)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
"""A time in UTC. One without a zone is taken to be in UTC."""


def now() -> datetime:
    return datetime.now(UTC)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(6)}"


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
