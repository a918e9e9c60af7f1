"""Choose the past messages that a context should show."""

from collections import defaultdict
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memory_service.encoder import Vector
from memory_service.recall.candidates import Said, best_of_ticket
from memory_service.recall.excerpts import Closeness, excerpt
from memory_service.recall.keywords import word_spans
from memory_service.recall.points import POSITION_MASK
from memory_service.recall.question import Question
from memory_service.recall.ranker import Ranking
from memory_service.recall.signals import PLACES, Evidence, ticket_of
from memory_service.resolutions.relevance import shares_enough_words
from memory_service.resolutions.terms import telling_terms

_ON_TOPIC = 0.5
# The more passages there are, the likelier that one matches by luck.
_ON_TOPIC_PER_PASSAGE = 0.001
# A question about someone in the history is about the history.
_ON_TOPIC_WHEN_NAMED = 0.05
# An encoder finds all text alike in a language that it doesn't know.
_ON_TOPIC_WHEN_UNREAD = 0.9
_MOST_PASSAGES = 40
# A passage needs this chance of being wanted for each of its characters, and those of its label.
_WORTH_A_CHARACTER = 0.0001
_LABEL_CHARACTERS = 40
# A ticket this likely to be the one meant is shown with how it ended.
_LEADING_TICKET = 0.3
_BESIDE_A_FIX = 0.2
# A ticket with less than this part of the likeliest one's chance is about something else.
_FAR_BEHIND = 0.02
# A word that the encoder can't read and the question lacks may still be near its subject.
_UNSHARED_WORD = 0.2
_WORTH_EXPLAINING = 0.1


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
        chances = self.ranking.shares * self._is_on_topic()
        deserving, by_ticket = self._deserving(chances)
        if self.evidence.named_authors:
            # The question asks what someone said, not how a problem ended.
            return [Recalled(self.said[place], self, place) for place in deserving]
        recalled: dict[int, Recalled] = {}
        fixed_at: dict[int, int] = {}
        for place in deserving:
            passage = self.said[place]
            ticket = ticket_of(passage)
            # When the question is a ticket's very problem, the agent's other tries and the
            # thanks after the fix are noise.
            fix = fixed_at.get(ticket)
            is_noise = fix is not None and (passage.role == "agent" or passage.pk > fix)
            if is_noise and chances[place] < _BESIDE_A_FIX:
                continue
            recalled.setdefault(passage.pk, Recalled(passage, self, place))
            if by_ticket.pop(ticket, 0) >= _LEADING_TICKET:
                solution = load_solution(ticket)
                if solution and (passage.solved or not passage.pk & POSITION_MASK):
                    fixed_at[ticket] = solution[-1].pk
                for ending in solution or self._first_reply(place):
                    recalled.setdefault(ending.pk, Recalled(ending, self, None))
        return list(recalled.values())

    @cached_property
    def closeness(self) -> Callable[[int], Closeness]:
        if self.question.is_understood:
            return self.evidence.comparison.closeness(self.evidence.is_telling)
        asked = telling_terms(self.question.query.text)

        def by_shared_words(place: int) -> Closeness:
            text = self.said[place].text
            spans = word_spans(text)
            shared = [asked & telling_terms(text[start:end]) for start, end in spans]
            cosines = [1.0 if terms else _UNSHARED_WORD for terms in shared]
            return Closeness([start for start, _ in spans], cosines)

        return by_shared_words

    def _deserving(self, chances: Vector) -> tuple[list[int], dict[int, float]]:
        """The places of passages that are worth their length, and the chance of each ticket."""
        costs = np.array([len(passage.text) for passage in self.said]) + _LABEL_CHARACTERS
        order = np.argsort(-chances / np.sqrt(costs))[:_MOST_PASSAGES]
        deserving = order[(chances > costs * _WORTH_A_CHARACTER)[order]].tolist()
        by_ticket: dict[int, float] = defaultdict(float)
        for place in deserving:
            by_ticket[ticket_of(self.said[place])] += chances.item(place)
        least = _FAR_BEHIND * max(by_ticket.values(), default=0)
        deserving = [
            place for place in deserving if by_ticket[ticket_of(self.said[place])] >= least
        ]
        return deserving, by_ticket

    def _is_on_topic(self) -> Vector:
        on_topic = self.ranking.on_topic
        if not self.question.is_understood:
            on_topic = self._shares_words()
        on_topic = np.maximum(on_topic, self.evidence.passages.get("exact_code", 0))
        bar = _ON_TOPIC + _ON_TOPIC_PER_PASSAGE * len(self.said)
        best = best_of_ticket(self.evidence.pks, on_topic)
        return (best >= (_ON_TOPIC_WHEN_NAMED if self.evidence.named_authors else bar)).astype("f4")

    def _shares_words(self) -> Vector:
        asked = telling_terms(self.question.query.text)
        shares = np.zeros(len(self.said), np.float32)
        for place in self.evidence.passages["keywords"].nonzero()[0]:
            text = f"{self.said[place].subject} {self.said[place].text}"
            if self.ranking.on_topic[place] >= _ON_TOPIC_WHEN_UNREAD:
                shares[place] = bool(asked & telling_terms(text))
            else:
                shares[place] = shares_enough_words(asked, text)
        return shares

    def _first_reply(self, place: int) -> list[Said]:
        """The agent's answer to an opening message, in a ticket that has no known fix."""
        opening, *following = self.said[place : place + 2]
        if opening.pk & POSITION_MASK:
            return []
        return [each for each in following if each.role == "agent" and each.pk == opening.pk + 1]


class Recalled(NamedTuple):
    said: Said
    history: History
    place: int | None
    """Its place among the candidates. None when it is shown as a relevant ticket's ending."""

    def excerpt(self, stated: Set[str]) -> str:
        if self.place is None or self.said.solved:
            return excerpt(self.said.text, None, stated)
        return excerpt(self.said.text, self.history.closeness(self.place), stated)

    def signals(self) -> dict[str, float]:
        """Its chances, and how far each signal put it ahead of the average candidate."""
        if self.place is None:
            return {"ends_relevant_ticket": 1.0}
        ranking, place = self.history.ranking, self.place
        ahead = ranking.parts[:, place] - ranking.parts.mean(axis=1)
        leads = dict(zip([*self.history.evidence.passages, *PLACES], ahead.tolist(), strict=True))
        return {
            "chance": float(ranking.shares[place]),
            "on_topic": float(ranking.on_topic[place]),
            **{name: lead for name, lead in leads.items() if abs(lead) >= _WORTH_EXPLAINING},
        }
