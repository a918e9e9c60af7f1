"""Fit the odds that an entry is on a question's topic.

The files beside this one are invented and model-labelled. They stand for other trades and small
stores, which the forum lacks.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sqlalchemy import select

from benchmarks.data import Record, read_records
from memory_service.bootstrap import Services
from memory_service.encoder import Vector
from memory_service.ledger.tables import resolutions
from memory_service.recall.query import parse_query
from memory_service.resolutions.points import embed_resolution, unpack_vectors
from memory_service.resolutions.ranking import names_error
from memory_service.resolutions.relevance import crowding, relevance_signals
from memory_service.resolutions.terms import error_codes, telling_terms
from memory_service.resolutions.weights import Signals

_FOLDS = 5
# Whether each kind of question should get a fix, and how much the kind counts.
_KINDS = {
    "forum question": (True, 0.5),
    "bank question at the forum": (False, 4.0),
    "long bank question at the forum": (False, 1.0),
    "answered at its desk": (True, 1.0),
    "answered among many trades": (True, 1.0),
    "answered beside the forum": (True, 0.7),
    "unanswered at its desk": (False, 0.5),
    "unanswered among many trades": (False, 1.5),
    "forum question at a desk": (False, 1.0),
}

Sample = tuple[str, Signals]


class _Entry(NamedTuple):
    problem: str
    vector: Vector


class Sampler:
    def __init__(self, services: Services) -> None:
        self._encoder = services.encoder
        self._reading = services.resolution_search.reading
        self._embed = cache(lambda text: parse_query(text, services.encoder).vector)
        self._chance = random.Random(0)
        published = select(*resolutions.c["problem", "vector"]).filter_by(status="published")
        with services.ledger.read() as db:
            rows = db.execute(published)
            self._forum = [_Entry(row.problem, unpack_vectors(row.vector).entry) for row in rows]

    def samples(self, data: Path) -> list[Sample]:
        here = Path(__file__).parent
        records = read_records(here, "desks")
        desks = [list(own) for _, own in groupby(records, key=lambda record: record["desk"])]
        desks.append(read_records(here, "examples") + read_records(here, "unrelated"))
        stores = [[self._entry(each) for each in desk if "problem" in each] for desk in desks]
        samples = list(self._forum_samples(data, stores))
        for desk, store in zip(desks, stores, strict=True):
            others = [entry for other in stores if other is not store for entry in other]
            samples += self._desk_samples(desk, store, others)
        return samples

    def _forum_samples(self, data: Path, stores: list[list[_Entry]]) -> Iterator[Sample]:
        """Questions on and off topic both come short and long, so length gives nothing away."""
        for record in read_records(data, "forum/questions"):
            for question in (record["question"], record["question"].partition("\n")[0]):
                store = self._chance.choice(stores)
                yield from self._sample("forum question", question, self._forum)
                yield from self._sample("forum question at a desk", question, store)
        off_topic = [record["question"] for record in read_records(data, "forum/off_topic")]
        for question in off_topic:
            longer = " ".join([question, *self._chance.sample(off_topic, 2)])
            yield from self._sample("bank question at the forum", question, self._forum)
            yield from self._sample("long bank question at the forum", longer, self._forum)

    def _desk_samples(
        self, desk: list[Record], store: list[_Entry], others: list[_Entry]
    ) -> Iterator[Sample]:
        for record, own in zip((each for each in desk if "problem" in each), store, strict=True):
            for question in record["questions"]:
                mixed = self._chance.sample(others, self._chance.choice((3, 8, 25, 80)))
                yield from self._sample("answered at its desk", question, store, own)
                yield from self._sample("answered among many trades", question, [*mixed, own], own)
                yield from self._sample("answered beside the forum", question, self._forum, own)
                yield from self._sample("unanswered among many trades", question, mixed)
        for record in (each for each in desk if "question" in each):
            yield from self._sample("unanswered at its desk", record["question"], store)

    def _entry(self, record: Record) -> _Entry:
        stored = embed_resolution(record["problem"], record["solution"], self._encoder)
        return _Entry(record["problem"], unpack_vectors(stored).entry)

    def _sample(
        self, kind: str, question: str, store: Sequence[_Entry], own: _Entry | None = None
    ) -> Iterator[Sample]:
        """The signals of the question's own entry, or else of the nearest."""
        if self._reading.understands(question):
            asked = self._embed(question)
            cosines = np.array([entry.vector for entry in store]) @ asked
            crowd = crowding([self._reading.meaning(each) for each in sorted(cosines)[::-1]])
            entry = own or store[cosines.argmax()]
            meaning = self._reading.meaning(float(entry.vector @ asked))
            is_named = names_error(entry.problem, error_codes(question))
            terms = telling_terms(question)
            yield kind, relevance_signals(terms, meaning, crowd, same_code=is_named)


def fit_relevance(samples: list[Sample]) -> tuple[Signals, dict[str, str]]:
    """The weights, and for each kind the cross-validated share that gets a resolution."""
    kinds = np.array([kind for kind, _ in samples])
    inputs = np.array([list(signals.values()) for _, signals in samples])
    on_topic = np.array([_KINDS[kind][0] for kind in kinds])
    counts = Counter(kinds)
    costs = np.array([_KINDS[kind][1] * len(samples) / counts[kind] for kind in kinds])

    def fit(rows: NDArray[np.intp]) -> NDArray[np.float64]:
        model = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=1000)
        return np.asarray(model.fit(inputs[rows], on_topic[rows], costs[rows]).coef_[0])

    served = np.zeros(len(samples), dtype=bool)
    for fitted, held in StratifiedKFold(_FOLDS).split(inputs, kinds):
        served[held] = inputs[held] @ fit(fitted) > 0
    weights = dict(zip(samples[0][1], fit(np.arange(len(samples))).round(2).tolist(), strict=True))
    shares = {kind: f"{served[kinds == kind].mean():.3f} of {counts[kind]}" for kind in _KINDS}
    return weights, shares
