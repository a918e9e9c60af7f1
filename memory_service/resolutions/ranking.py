"""The signals that order the candidates for a question."""

import math
from collections.abc import Sequence, Set
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Row

from memory_service.encoder import Vector
from memory_service.resolutions.points import stack_vectors
from memory_service.resolutions.terms import error_codes
from memory_service.resolutions.weights import Signals

_SAME_SYMPTOM = 0.85
# Counts stop adding here, so that a popular entry can't outrank one that fits the question.
_MANY = 20
_SHORT_SOLUTION = 200
_DAYS_A_YEAR = 365
# Feedback counts as if this many neutral voices came first.
_NEUTRAL_VOICES = 2


def cosines(question: Vector, entries: Sequence[Row[Any]]) -> list[float]:
    """How like the question each entry is.

    Fixes for one symptom share what the best-worded of them gains from its solution. So it is
    what customers said of them that decides their order, and not their choice of words.
    """
    vectors = stack_vectors([entry.vector for entry in entries])
    by_problem = vectors.problem @ question
    gains = vectors.entry @ question - by_problem
    same_symptom = vectors.problem @ vectors.problem.T >= _SAME_SYMPTOM
    shared: list[float] = (by_problem + np.where(same_symptom, gains, -1).max(axis=1)).tolist()
    return shared


def record_signals(entry: Row[Any], newest: datetime) -> Signals:
    """What speaks for an entry whatever the question."""
    voices = entry.helped + entry.failed
    return {
        # Fixes that cost agents many replies are the ones that get asked for again.
        "effort": _count(entry.replies),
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
