"""The fitted choice among an agent's replies, and the odds that it solved the ticket."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memory_service.encoder import Vector
from workers.extraction.fixes.acts import Message
from workers.extraction.fixes.evidence import (
    Evidence,
    ending_evidence,
    reply_evidence,
    response_to,
)
from workers.extraction.fixes.reading import Weights
from workers.extraction.fixes.wording import Terms, phrases_of


class Contender(NamedTuple):
    """What the choice knows of a reply. Each field has its own weights, under its name."""

    evidence: Vector
    reply: Terms
    response: Terms

    def score(self, weights: Weights) -> float:
        worded = self.reply.weigh(weights["reply"]) + self.response.weigh(weights["response"])
        return float(self.evidence @ weights["evidence"] + worded)


def replies_of(messages: Sequence[Message]) -> list[int]:
    """Where the agent's messages are, in a conversation that the customer opens."""
    return [at for at, message in enumerate(messages) if message.by_agent]


def contender(messages: Sequence[Message], at: int) -> Contender:
    evidence = _numbers(reply_evidence(messages, at))
    return Contender(evidence, _phrases([messages[at]]), _phrases(response_to(messages, at)))


def solved_inputs(messages: Sequence[Message], at: int) -> Vector:
    return _numbers(reply_evidence(messages, at) | ending_evidence(messages, at) | {"bias": 1})


def rank_replies(messages: Sequence[Message], weights: Weights) -> list[int]:
    """The replies, the likeliest solution first."""
    return sorted(replies_of(messages), key=lambda at: -contender(messages, at).score(weights))


def odds_solved(messages: Sequence[Message], at: int, weights: Weights) -> float:
    return float(1 / (1 + np.exp(-solved_inputs(messages, at) @ weights["solved"])))


def _phrases(messages: Sequence[Message]) -> Terms:
    return phrases_of(sentence.text for message in messages for sentence in message.sentences)


def _numbers(evidence: Evidence) -> Vector:
    return np.array(list(evidence.values()), np.float32)
