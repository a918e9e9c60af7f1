"""Choose the past messages, and the sentences of them, that a context should show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from memory_service.encoder import Vector
from memory_service.ledger.tables import POSITION_BITS
from memory_service.recall.candidates import Said, best_of_ticket
from memory_service.recall.excerpts import excerpt, is_pleasantry
from memory_service.recall.points import POSITION_MASK
from memory_service.recall.question import Question
from memory_service.recall.ranker import Ranking
from memory_service.recall.signals import Evidence, ticket_of
from memory_service.resolutions.relevance import shares_enough_words
from memory_service.resolutions.terms import telling_terms

_ON_TOPIC = 0.3
_MOST_PASSAGES = 40
# A passage must have this chance of being needed for each of its characters and those of its label.
_WORTH_A_CHARACTER = 0.000025
_LABEL_CHARACTERS = 40
# A ticket this likely to be the one meant is shown with how it ended.
_LEADING_TICKET = 0.3


@dataclass(frozen=True)
class Recalled:
    said: Said
    sentences: list[str]
    """The parts worth showing."""
    chance: float
    explain: Callable[[], dict[str, float]]


@dataclass(frozen=True)
class History:
    """A customer's candidate passages, weighed against one question."""

    question: Question
    said: list[Said]
    evidence: Evidence
    ranking: Ranking

    def best_first(self) -> list[tuple[Said, float]]:
        shares = self.ranking.shares
        return [(self.said[place], float(shares[place])) for place in np.argsort(-shares)]

    def relevant(self, load_solution: Callable[[int], list[Said]]) -> list[Recalled]:
        """What earns its tokens, the most deserving first."""
        chances = self._chances()
        costs = np.array([len(passage.text) for passage in self.said]) + _LABEL_CHARACTERS
        deserving = np.argsort(-chances / np.sqrt(costs))[:_MOST_PASSAGES]
        deserving = deserving[(chances > costs * _WORTH_A_CHARACTER)[deserving]].tolist()
        by_ticket: dict[int, float] = {}
        for place in deserving:
            ticket = ticket_of(self.said[place])
            by_ticket[ticket] = by_ticket.get(ticket, 0) + float(chances[place])
        recalled: dict[int, Recalled] = {}
        for place in deserving:
            passage = self.said[place]
            if passage.pk in recalled or is_pleasantry(passage.text):
                continue
            recalled[passage.pk] = self._recall(place, float(chances[place]))
            chance = by_ticket.pop(ticket_of(passage), 0)
            if chance >= _LEADING_TICKET:
                for ending in load_solution(ticket_of(passage)) or self._first_reply(place):
                    recalled[ending.pk] = _as_ending(ending, chance)
        return list(recalled.values())

    def _chances(self) -> Vector:
        on_topic = self.ranking.on_topic
        if not self.question.is_understood:
            asked = telling_terms(self.question.query.text)
            worded = zip(self.said, self.evidence.passages["keywords"], strict=True)
            on_topic = np.float32(
                [score > 0 and shares_enough_words(asked, each.text) for each, score in worded]
            )
        on_topic = np.maximum(on_topic, self.evidence.passages.get("exact_code", 0))
        pks = np.array([passage.pk for passage in self.said])
        chances: Vector = self.ranking.shares * (best_of_ticket(pks, on_topic) >= _ON_TOPIC)
        return chances

    def _recall(self, place: int, chance: float) -> Recalled:
        passage = self.said[place]
        starts, cosines = self.evidence.comparison.words_of(place)
        is_whole = passage.solved or not self.question.is_understood
        shown = excerpt(passage.text, None if is_whole else (starts, cosines))

        def explain() -> dict[str, float]:
            # Only its lead over the average candidate raised a passage's share.
            leads = {name: part[place] - part.mean() for name, part in self.ranking.parts.items()}
            strong = {name: float(lead) for name, lead in leads.items() if abs(lead) >= 0.1}
            return {"chance": chance, "on_topic": float(self.ranking.on_topic[place]), **strong}

        return Recalled(passage, shown, chance, explain)

    def _first_reply(self, place: int) -> list[Said]:
        """The agent's answer to an opening message, in a ticket that has no known fix."""
        opening, *following = self.said[place : place + 2]
        if opening.pk & POSITION_MASK:
            return []
        ticket = opening.pk >> POSITION_BITS
        return [each for each in following if each.role == "agent" and ticket_of(each) == ticket]


def _as_ending(passage: Said, chance: float) -> Recalled:
    why = {"chance": chance, "ends_relevant_ticket": 1.0}
    return Recalled(passage, excerpt(passage.text, None), chance, lambda: why)
