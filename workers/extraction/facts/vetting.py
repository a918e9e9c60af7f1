"""Mends or drops the marks that would make a wrong or empty fact."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from anonymization.words.lexicon import read_terms
from memory_service.recall.stop_words import ENGLISH
from workers.extraction.facts.marks import Kind, Mark
from workers.extraction.facts.slots import NUMBERS

_ONE_A_SENTENCE = (Kind.PLAN, Kind.TEAM, Kind.PLACE, Kind.CONTACT, Kind.ZONE, Kind.BILLING)
_REPORTED = re.compile(
    r"(?<!\bi )(?<!\bwe )\b(?:said|says|told (?:me|us)|claim(?:s|ed)|thinks) "
    r"(?:that )?(?:i|we|my|our)\b(?:(?! but | and )[^,;:]){0,60}$",
    re.IGNORECASE,
)
_NAMES_A_PLAN = re.compile(r" (?:plan|tier|package|subscription|tariff|paket)", re.IGNORECASE)


def vetted(text: str, marks: Iterable[Mark]) -> list[Mark]:
    mended = [_mended(mark, text) for mark in marks if not _REPORTED.search(text, 0, mark.start)]
    sound = [mark for mark in mended if _is_well_formed(mark.kind, text[mark.start : mark.end])]
    return [mark for mark in sound if not _is_outdone(mark, sound)]


def _mended(mark: Mark, text: str) -> Mark:
    value = text[mark.start : mark.end]
    # The encoder can't tell "we're on Slack" from "we're on Growth".
    is_product = mark.kind is Kind.PLAN and value.lower() in read_terms("products")
    if is_product and not _NAMES_A_PLAN.match(text, mark.end):
        return replace(mark, kind=Kind.USES)
    start, _, last = value.rpartition(" ")
    if start and last in ENGLISH and mark.kind not in (Kind.IS, Kind.DOES):
        return replace(mark, end=mark.start + len(start.rstrip()))
    return mark


def _is_well_formed(kind: Kind, value: str) -> bool:
    first, *rest = value.split()
    if kind in (Kind.TEAM, Kind.VERSION):
        return any(map(str.isdigit, value)) or first.lower().partition("-")[0] in NUMBERS
    if kind is Kind.DOES and (not rest or first.endswith(("ed", "ing"))):
        return False
    is_named = kind is Kind.SIZE or (any(map(str.isalpha, value)) and value not in NUMBERS)
    return is_named and not (rest and rest[-1] in ENGLISH)


def _is_outdone(mark: Mark, marks: Sequence[Mark]) -> bool:
    """Of "Toronto, Canada" one value stays: the surest, or else the first."""
    if mark.kind not in _ONE_A_SENTENCE:
        return False
    rivals = [one for one in marks if (one.kind, one.effect) == (mark.kind, mark.effect)]
    return mark is not max(rivals, key=lambda one: round(one.odds, 1))
