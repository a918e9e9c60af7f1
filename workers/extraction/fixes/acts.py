"""What a sentence or a message does: gives a step, reports that it worked, asks..."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from memory_service.encoder import Vector
from memory_service.tickets.transcript import Turn
from workers.extraction.fixes.wording import Terms, stems_of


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


NO_ODDS = np.zeros(len(Act), np.float32)


@dataclass(frozen=True)
class Sentence:
    text: str
    vector: Vector
    terms: Terms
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
    gist: Vector = field(default_factory=NO_ODDS.copy)
    """For each act, the probability that the message as a whole comes down to it."""
    judged: Vector = field(default_factory=NO_ODDS.copy)
    """The same for a customer's answer, as the judge read it beside their problem."""

    @property
    def by_agent(self) -> bool:
        return self.turn.role == "agent"

    @cached_property
    def odds(self) -> Vector:
        """For each act, the probability in the sentence most likely to do it."""
        strongest: Vector = np.max([NO_ODDS, *(s.odds for s in self.sentences)], axis=0)
        return strongest

    @cached_property
    def stems(self) -> set[str]:
        return stems_of(" ".join(sentence.text for sentence in self.sentences))

    def does(self, *acts: Act) -> bool:
        return any(sentence.act in acts for sentence in self.sentences)

    def amounts_to(self, *acts: Act) -> float:
        return float(self.gist[list(acts)].sum())
