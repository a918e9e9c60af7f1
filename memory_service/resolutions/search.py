"""Find the published resolutions that answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice

from sqlalchemy import select

from memory_service.encoder import Encoder
from memory_service.index.base import Hits, Index, Keywords, Labels
from memory_service.ledger.database import Ledger
from memory_service.ledger.lookups import Lookup
from memory_service.ledger.tables import resolutions
from memory_service.recall.keywords import query_keywords
from memory_service.recall.query import Query
from memory_service.resolutions.points import subject_of, tag_labels
from memory_service.resolutions.ranking import Entry, by_symptom, names_error, record_signals
from memory_service.resolutions.reading import Reading
from memory_service.resolutions.relevance import crowding, relevance_signals, shares_enough_words
from memory_service.resolutions.terms import error_codes, telling_terms
from memory_service.resolutions.weights import Signals, load_weights, weigh

BY_MEANING = 30
_BY_KEYWORDS = 6
# Keyword scores are read this deep, so that most candidates found by meaning have one.
_KEYWORD_DEPTH = 64
_SUBJECT_STRESS = 2.0
_IN_A_CONTEXT = 3
# An entry this far behind the best one is about something else.
_FAR_BEHIND = 0.2
# What is left of the encoder's say when it can't read the question.
_MEANING_UNREAD = 0.25

# The index may be behind, so the ledger has the last word on what is published. Joining the
# status to nothing keeps the planner on the given keys.
_IS_PUBLISHED = resolutions.c.status + "" == "published"
_LOAD = Lookup(
    select(*resolutions.c[Entry._fields]).where(_IS_PUBLISHED), Entry, by=resolutions.c.pk
)


@dataclass(frozen=True)
class FoundResolution:
    id: str
    problem: str
    solution: str
    score: float
    confirmations: int
    last_seen_at: datetime
    signals: Signals


@dataclass(frozen=True)
class _Question:
    query: Query
    where: Labels
    codes: set[str]
    is_understood: bool

    @cached_property
    def terms(self) -> set[str]:
        return telling_terms(self.query.text)


class ResolutionSearch:
    def __init__(self, ledger: Ledger, index: Index, encoder: Encoder) -> None:
        self._ledger = ledger
        self._index = index
        self.reading = Reading(encoder)
        self._rank_weights = load_weights("rank")
        self._relevance_weights = load_weights("relevance")

    def search(
        self, query: Query, *, limit: int, tags: Sequence[str] | None = None
    ) -> list[FoundResolution]:
        """Published entries, best first. With `tags`, only those that have one of them."""
        question = self._read(query, tags)
        alike = self._index.resolutions.search(query.vector, question.where, max(limit, BY_MEANING))
        return self._rank(question, alike, limit)

    def relevant(self, query: Query, *, tags: Sequence[str] | None = None) -> list[FoundResolution]:
        """The few entries that earn a place in a context. None when the question is off topic."""
        question = self._read(query, tags)
        alike = self._index.resolutions.search(query.vector, question.where, BY_MEANING)
        meanings = [self.reading.meaning(cosine) for cosine in alike.values()]
        crowd = crowding(meanings)
        # Off-topic questions end here, without reading the ledger.
        if question.is_understood and not self._is_on_topic(
            question, max(meanings, default=0), crowd, same_code=bool(question.codes)
        ):
            return []
        found = [
            entry
            for entry in self._rank(question, alike, _IN_A_CONTEXT)
            if self._answers(question, entry.problem, entry.signals, crowd)
        ]
        return [entry for entry in found if entry.score >= found[0].score - _FAR_BEHIND]

    def _read(self, query: Query, tags: Sequence[str] | None) -> _Question:
        where = {"status": ["published"]} | ({"tags": tag_labels(tags)} if tags else {})
        return _Question(
            query, where, error_codes(query.text), self.reading.understands(query.text)
        )

    def _rank(self, question: _Question, alike: Hits, limit: int) -> list[FoundResolution]:
        keywords = _stress_subject(question.query)
        worded = self._index.resolutions.search(keywords, question.where, _KEYWORD_DEPTH)
        extra = _BY_KEYWORDS if question.is_understood else BY_MEANING
        entries = self._load([*alike, *islice(worded, extra)])
        if not entries:
            return []
        newest = max(entry.last_seen_at for entry in entries)
        best_worded = max(worded.values(), default=0.0) or 1.0
        unlisted = min(worded.values()) if len(worded) == _KEYWORD_DEPTH else 0.0
        scored = []
        for entry, (cosine, effort, detail) in zip(
            entries, by_symptom(question.query.vector, entries), strict=True
        ):
            meaning = self.reading.meaning(cosine)
            wording = worded.get(entry.pk, unlisted) / best_worded
            if not question.is_understood:
                meaning = wording + _MEANING_UNREAD * (meaning - wording)
            signals = {
                "meaning": meaning,
                "keywords": wording,
                "error_code": float(names_error(entry.problem, question.codes)),
                "effort": effort,
                "detail": detail,
                **record_signals(entry, newest),
            }
            scored.append((weigh(signals, self._rank_weights), entry, signals))
        scored.sort(key=lambda candidate: -candidate[0])
        return [
            FoundResolution(
                entry.id,
                entry.problem,
                entry.solution,
                score,
                entry.confirmations,
                entry.last_seen_at,
                signals,
            )
            for score, entry, signals in scored[:limit]
        ]

    def _load(self, pks: list[int]) -> list[Entry]:
        with self._ledger.read() as db:
            return _LOAD.rows(db, keys=pks)

    def _answers(self, question: _Question, problem: str, ranked: Signals, crowd: float) -> bool:
        same_code = bool(ranked["error_code"])
        if not question.is_understood:
            return same_code or shares_enough_words(question.terms, problem)
        return self._is_on_topic(question, ranked["meaning"], crowd, same_code=same_code)

    def _is_on_topic(
        self, question: _Question, meaning: float, crowd: float, *, same_code: bool
    ) -> bool:
        signals = relevance_signals(question.terms, meaning, crowd, same_code=same_code)
        return weigh(signals, self._relevance_weights) > 0


def _stress_subject(query: Query) -> Keywords:
    stressed, terms = set(query_keywords(subject_of(query.text)).terms), query.keywords.terms
    return Keywords(terms, [_SUBJECT_STRESS if term in stressed else 1.0 for term in terms])
