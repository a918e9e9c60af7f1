"""The signals that order the candidates for a question."""

import math
from collections.abc import Set
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from memory_service.resolutions.terms import error_codes
from memory_service.resolutions.weights import Signals

# Counts stop adding here, so that a popular entry can't outrank one that fits the question.
_MANY = 20
_SHORT_SOLUTION = 200
_DAYS_A_YEAR = 365
# Feedback counts as if this many neutral voices came first.
_NEUTRAL_VOICES = 2


def record_signals(entry: Row[Any], newest: datetime) -> Signals:
    """What speaks for an entry whatever the question."""
    voices = entry.helped + entry.failed
    return {
        # Fixes that cost agents many replies are the ones that get asked for again.
        "effort": _count(entry.customers),
        "detail": math.log1p(len(entry.solution) / _SHORT_SOLUTION),
        "confirmed": _count(entry.confirmations) ** 0.5,
        "customers": _count(max(entry.customers - 1, 0)),
        "feedback": (entry.helped - entry.failed) / (voices + _NEUTRAL_VOICES),
        "recency": 1 / (1 + (newest - entry.last_seen_at).days / _DAYS_A_YEAR),
    }


def names_error(problem: str, codes: Set[str]) -> bool:
    return bool(codes) and not codes.isdisjoint(error_codes(problem))


def _count(number: int) -> float:
    return math.log2(1 + min(number, _MANY))
