"""The stretch of time that a question names, in English or Turkish."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from anonymization.spelling import fold
from memory_service.encoder import Span

_NAMES = (
    "january jan ocak, february feb subat, march mar mart, april apr nisan, may mayis,"
    "june jun haziran, july jul temmuz, august aug agustos, september sep sept eylul,"
    "october oct ekim, november nov kasim, december dec aralik"
)
_MONTHS = {name: n for n, names in enumerate(_NAMES.split(","), 1) for name in names.split()}
_DAY = r"[0-3]?\d(?!\d)"
_WRITTEN = re.compile(
    rf"\b(?:(?P<day>{_DAY})(?:st|nd|rd|th)? (?:of )?"
    r"|(?P<lead>in|of|on|last|since|during|early|late) )?"
    rf"(?P<month>{'|'.join(_MONTHS)})(?P<ending>'?[dt][ae]\w*| ayi\w*)?\b"
    rf"(?: (?P<day_after>{_DAY})(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>20\d\d)\b)?"
)
_NUMERIC = (
    re.compile(r"\b(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)\b"),
    re.compile(r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)\b"),
)
_YEAR = re.compile(r"\b(?:in|during|summer|winter|spring|fall|autumn)(?: of)? (20\d\d)\b")
# Days ago, from and to.
_RELATIVE = {
    "yesterday": (1, 1),
    "dun": (1, 1),
    "last week": (14, 3),
    "gecen hafta": (14, 3),
    "last month": (60, 14),
    "gecen ay": (60, 14),
}
_RELATIVE_WORDS = re.compile(rf"\b(?:{'|'.join(_RELATIVE)})\b")
# Most questions name no time, and this finds that out sooner than the patterns above.
_HINT = re.compile("|".join(["20", *{name[:3] for name in _MONTHS}, *_RELATIVE]))
_YEARS_GUESSED = 5
# People tell of a thing some days after it happened.
_TOLD_WITHIN = timedelta(days=7)


@dataclass(frozen=True)
class Period:
    ranges: list[tuple[date, date]]
    """First and last days. A date without a year has a range in each recent year."""
    span: Span
    """Where the question names it."""

    def marks(self) -> list[str]:
        """The keywords of passages from this time."""
        found = []
        for first, last in self.ranges:
            if first == last:
                found.append(_day_mark(first))
            days = range(0, (last - first + _TOLD_WITHIN).days + 1, _TOLD_WITHIN.days)
            found += [_month_mark(first + timedelta(days=day)) for day in days]
        return found


def date_marks(day: date) -> list[str]:
    return [_day_mark(day), _month_mark(day)]


def named_period(text: str, today: date) -> Period | None:
    text = fold(text)
    if not _HINT.search(text):
        return None
    for match in _WRITTEN.finditer(text):
        day = match["day"] or match["day_after"]
        # "May" and "march" are verbs too, so a month needs something beside it.
        if day or match["year"] or match["lead"] or match["ending"]:
            recent = range(today.year - _YEARS_GUESSED + 1, today.year + 1)
            years = [int(match["year"])] if match["year"] else list(recent)
            return _period(years, _MONTHS[match["month"]], int(day or 0), match.span())
    for pattern in _NUMERIC:
        if found := pattern.search(text):
            years = [int(found["year"])]
            return _period(years, int(found["month"]), int(found["day"]), found.span())
    if found := _YEAR.search(text):
        return Period([(date(int(found[1]), 1, 1), date(int(found[1]), 12, 31))], found.span(1))
    if found := _RELATIVE_WORDS.search(text):
        first, last = (today - timedelta(days=ago) for ago in _RELATIVE[found[0]])
        return Period([(first, last)], found.span())
    return None


def _period(years: list[int], month: int, day: int, span: Span) -> Period | None:
    ranges = []
    for year in years:
        with suppress(ValueError):  # There is no such day.
            last = day or calendar.monthrange(year, month)[1]
            ranges.append((date(year, month, day or 1), date(year, month, last)))
    return Period(ranges, span) if ranges else None


def _day_mark(day: date) -> str:
    return f"@{day.isoformat()}"


def _month_mark(day: date) -> str:
    return _day_mark(day)[:-3]
