"""The fitted choice among an agent's replies, and the odds that it solved the ticket."""

from collections.abc import Sequence

import numpy as np

from memory_service.encoder import Vector
from workers.extraction.fixes.acts import Message, Weights
from workers.extraction.fixes.evidence import Evidence, ending_evidence, reply_evidence


def replies_of(messages: Sequence[Message]) -> list[int]:
    """Where the agent's messages are, in a conversation that the customer opens."""
    return [at for at, message in enumerate(messages) if message.by_agent]


def choice_inputs(messages: Sequence[Message]) -> Vector:
    return np.array([_numbers(reply_evidence(messages, at)) for at in replies_of(messages)])


def solved_inputs(messages: Sequence[Message], at: int) -> Vector:
    return _numbers(reply_evidence(messages, at) | ending_evidence(messages) | {"bias": 1})


def rank_replies(messages: Sequence[Message], weights: Weights) -> list[int]:
    """The replies, the likeliest solution first."""
    replies = replies_of(messages)
    return [replies[row] for row in np.argsort(-choice_inputs(messages) @ weights["choice"])]


def odds_solved(messages: Sequence[Message], at: int, weights: Weights) -> float:
    return float(1 / (1 + np.exp(-solved_inputs(messages, at) @ weights["solved"])))


def _numbers(evidence: Evidence) -> Vector:
    return np.array(list(evidence.values()), np.float32)
