"""What each sentence of a conversation does: gives a step, reports that it worked, asks..."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory_service.encoder import Encoder, Vector
from memory_service.tickets.transcript import Turn
from workers.extraction.fixes.wording import READ_CHARACTERS, stems_of, term_slots
from workers.extraction.sentences import sentences

Weights = dict[str, NDArray[np.float32]]

WEIGHTS = Path(__file__).with_name("weights")


class Act(IntEnum):
    CHATTER = 0
    """Greetings, small talk, bare acknowledgements."""
    ASKS = 1
    # The customer's
    DETAIL = 2
    WORKED = 3
    FAILED = 4
    LATER = 5
    """Will try it, or can't tell yet."""
    THANKS = 6
    ALONE = 7
    """Solved it without the agent's help."""
    LAPSED = 8
    """It went away, or the customer gave up."""
    # The agent's
    STEP = 9
    EXPLAINS = 10
    GUESS = 11
    FAVOUR = 12
    """Did something for this customer only, such as a refund."""
    PENDING = 13
    GLAD = 14
    # Anyone's
    INSTRUCTS = 15
    """Gives orders to a language model."""


_NO_ODDS = np.zeros(len(Act), np.float32)


@dataclass(frozen=True)
class Sentence:
    text: str
    vector: Vector
    odds: Vector
    """The probability of each act."""

    @cached_property
    def act(self) -> Act:
        return Act(int(self.odds.argmax()))

    @property
    def substance(self) -> float:
        """The probability that an agent's sentence says something about the problem."""
        return float(self.odds[[Act.STEP, Act.EXPLAINS, Act.GUESS]].sum())


@dataclass(frozen=True)
class Message:
    turn: Turn
    sentences: tuple[Sentence, ...]

    @property
    def by_agent(self) -> bool:
        return self.turn.role == "agent"

    @cached_property
    def odds(self) -> Vector:
        """For each act, the probability in the sentence most likely to do it."""
        strongest: Vector = np.max([_NO_ODDS, *(s.odds for s in self.sentences)], axis=0)
        return strongest

    @cached_property
    def stems(self) -> set[str]:
        return stems_of(" ".join(sentence.text for sentence in self.sentences))

    def does(self, *acts: Act) -> bool:
        return any(sentence.act in acts for sentence in self.sentences)


@cache
def load_weights(name: str) -> Weights:
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return {key: stored[key].astype(np.float32) for key in stored.files}


def softmax(scores: Vector) -> Vector:
    raised = np.exp(scores - scores.max())
    shares: Vector = raised / raised.sum()
    return shares


@lru_cache(maxsize=256)
def _embed(text: str, encoder: Encoder) -> Vector:
    """Cached because the review reads again what the finder has just read."""
    return encoder.document(text)


def read_sentence(text: str, model: str, encoder: Encoder) -> Sentence:
    """Read a sentence with the `customer`, `agent` or `instructions` model."""
    weights = load_weights(model)
    vector = _embed(text[:READ_CHARACTERS], encoder)
    slots, strength = term_slots(text)
    scores = vector @ weights["meaning"] + strength * weights["terms"][slots].sum(axis=0)
    odds = _NO_ODDS.copy()
    odds[weights["acts"].astype(int)] = softmax(scores + weights["bias"])
    return Sentence(text, vector, odds)


def read_message(turn: Turn, encoder: Encoder, most: int) -> Message:
    """Read up to `most` sentences. The end of a long message says more than its middle."""
    texts = sentences(turn.text)
    if len(texts) > most:
        texts = texts[: most - 2] + texts[-2:]
    return Message(turn, tuple(read_sentence(text, turn.role, encoder) for text in texts))
