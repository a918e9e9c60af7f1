"""Find listed words and phrases in any letter case, with or without accents."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from anonymization.spelling import fold


@lru_cache(maxsize=16)
def _compiled(terms: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile(r"(?<![^\W_])\L<terms>(?![^\W_])", terms=[fold(term) for term in terms])


def find_terms(text: str, terms: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    if terms := tuple(filter(None, terms)):
        yield from (match.span() for match in _compiled(terms).finditer(fold(text)))
