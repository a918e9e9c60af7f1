"""Weighs the evidence into each passage's chance of being what the question needs."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from memory_service.encoder import Vector
from memory_service.recall.signals import PLACES, WORD_SIGNALS, Evidence
from memory_service.resolutions.reading import Reading

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Written by `training/ranker.py`."""

# The fitting data has no error codes, no Turkish and nothing that goes stale, so these are set.
SET_WEIGHTS = {"exact_code": 4.0, "keywords_alone": 6.0, "recency": 0.3}


@dataclass(frozen=True)
class Ranking:
    shares: Vector
    """For each passage. They add up to 1."""
    on_topic: Vector
    """For each passage, the chance that its ticket is about the question's subject."""
    parts: Vector
    """What each of the evidence's signals, then each of `PLACES`, adds to each passage's score."""


def wordiness(evidence: Evidence) -> float:
    """Matching most of six words says more than matching most of two."""
    return math.log(min(max(len(evidence.words), 2), 8) / 4)


def topic_signals(evidence: Evidence, reading: Reading) -> dict[str, Vector]:
    """Absolute measures of a match, which mean the same among 3 passages as among 700."""
    own, nearby = evidence.matches[[0, PLACES.index("words_nearby")]][:, :, evidence.is_telling]
    return {
        "meaning": evidence.cosines * (1 - reading.meaning(0)) + reading.meaning(0),
        "best_word": own.max(axis=1, initial=0),
        "words_nearby": nearby.sum(axis=1) / max(nearby.shape[1], 1),
        "wordiness": np.full_like(evidence.cosines, wordiness(evidence)),
        "bias": np.ones_like(evidence.cosines),
    }


class Ranker:
    def __init__(self, weights: dict[str, Any], reading: Reading) -> None:
        self._reading = reading
        self._topic: dict[str, float] = weights["topic"]
        self._signals: dict[str, float] = weights["passages"] | SET_WEIGHTS
        self._words = np.array([weights["words"][name] for name in WORD_SIGNALS])
        self._places = np.array([weights["places"][name] for name in PLACES])

    def rank(self, evidence: Evidence) -> Ranking:
        word_shares = _softmax(evidence.words @ self._words)
        places = self._places @ [1, wordiness(evidence)]
        weights = np.array([*(self._signals[name] for name in evidence.passages), *places])
        values = np.array([*evidence.passages.values(), *(evidence.matches @ word_shares)])
        parts = values * weights[:, None]
        topic = topic_signals(evidence, self._reading)
        odds = np.array([self._topic[name] for name in topic]) @ np.array([*topic.values()])
        return Ranking(_softmax(parts.sum(axis=0)), 1 / (1 + np.exp(-odds)), parts)


def _softmax(scores: Vector) -> Vector:
    odds = np.exp(scores - scores.max(initial=-np.inf))
    shares: Vector = odds / odds.sum()
    return shares
