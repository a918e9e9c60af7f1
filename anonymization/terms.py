"""Find listed words and phrases in any letter case, with or without accents."""

from collections.abc import Iterator
from functools import cache, lru_cache
from zoneinfo import available_timezones

import regex

from anonymization.spelling import fold, parts

_AREA_AND_CITY = regex.compile(r"\b[A-Z][a-z]{3,9}(?:/[A-Z][\w-]{1,30}){1,2}\b")
_time_zones = cache(available_timezones)


@lru_cache(maxsize=16)
def _compiled(terms: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile(r"(?<![^\W_])\L<terms>(?![^\W_])", terms=[fold(term) for term in terms])


def find_terms(text: str, terms: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """A term is a whole word or phrase, or a whole part of an identifier: `getAcmeData2`."""
    folded, terms = fold(text), tuple(filter(None, terms))
    # Most texts hold no term, and a plain search shows that far sooner than the patterns do.
    if any(fold(term) in folded for term in terms):
        pattern = _compiled(terms)
        spans = {match.span() for match in pattern.finditer(folded)}
        spans |= {part.span() for part in parts(text) if pattern.fullmatch(fold(part[0]))}
        yield from sorted(spans)


def find_time_zones(text: str) -> Iterator[tuple[int, int]]:
    """`Europe/Berlin` is the value of a setting, and a fix needs it as written."""
    return (zone.span() for zone in _AREA_AND_CITY.finditer(text) if zone[0] in _time_zones())
