"""Times as people and spreadsheets spell them."""

import contextlib
import re
from datetime import UTC, datetime, timedelta

from dateutil import parser

from memory_service.importing.entries import DateOrder

_LONGEST = 80
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?!\d)")
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3})?(\.\d+)?")
# dateutil takes GMT+3 for three hours behind, as POSIX does.
_ZONE_BEFORE_OFFSET = re.compile(r"(UTC|GMT) ?(?=[+-]\d)")
_UNREADABLE = "isn't a date that can be read. Write it like 2026-03-31 14:05"


def shown_order(text: str) -> DateOrder | None:
    """The order that a date such as 31/01/2026 proves."""
    if match := _NUMERIC_DATE.search(text[:_LONGEST]):
        first, second = int(match[1]), int(match[3])
        if second <= 12 < first <= 31:
            return "dmy"
        if first <= 12 < second <= 31:
            return "mdy"
    return None


def read_time(text: str, order: DateOrder | None) -> datetime:
    """Raises `ValueError` for a time that would take a guess."""
    if len(text) > _LONGEST:
        raise ValueError(_UNREADABLE)
    if _SPREADSHEET_DAYS.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        return _SPREADSHEET_EPOCH + timedelta(seconds=seconds)
    if unix := _UNIX_TIME.fullmatch(text):
        fraction = f".{unix[2]}" if unix[2] else unix[3] or ""
        return datetime.fromtimestamp(float(unix[1] + fraction), UTC)
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(text)
    text = _NUMERIC_DATE.sub(lambda date: _year_first(date, order), text)
    return _read_words(_ZONE_BEFORE_OFFSET.sub("", text))


def _year_first(date: re.Match[str], order: DateOrder | None) -> str:
    first, separator, second, year = date.groups()
    # No country writes the month first with dots.
    if separator == "." or int(first) == int(second):
        order = order or "dmy"
    order = order or shown_order(date[0])
    if order is None:
        raise ValueError(
            f"{date[0]} could have the day or the month first. Pass --date-order dmy or mdy"
        )
    day, month = (first, second) if order == "dmy" else (second, first)
    if int(month) > 12:
        raise ValueError(f"{date[0]} isn't a date in the order {order}")
    century = "" if len(year) == 4 else "19" if year >= "70" else "20"
    return f"{century}{year}-{month:0>2}-{day:0>2}"


def _read_words(text: str) -> datetime:
    # A missing day, month or year is filled in from the default, so two defaults expose it.
    defaults = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
    try:
        one, other = (parser.parse(text, default=day, tzinfos=_offset) for day in defaults)
    except parser.ParserError, OverflowError:
        raise ValueError(_UNREADABLE) from None
    except LookupError:
        raise ValueError("names its time zone in letters. Use an offset, such as -05:00") from None
    if one != other:
        raise ValueError(_UNREADABLE)
    moment: datetime = one
    return moment


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise LookupError(name)
    return seconds
