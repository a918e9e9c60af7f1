"""Find listed words and phrases in any letter case, with or without accents."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from anonymization.spelling import fold, parts


@lru_cache(maxsize=16)
def _compiled(terms: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile(r"(?<![^\W_])\L<terms>(?![^\W_])", terms=[fold(term) for term in terms])


def find_terms(text: str, terms: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """A term is a whole word or phrase, or a whole part of an identifier: `getAcmeData2`."""
    if terms := tuple(filter(None, terms)):
        pattern = _compiled(terms)
        spans = {match.span() for match in pattern.finditer(fold(text))}
        spans |= {part.span() for part in parts(text) if pattern.fullmatch(fold(part[0]))}
        yield from sorted(spans)
