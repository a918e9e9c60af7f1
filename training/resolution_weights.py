"""Fit the weights that rank resolutions, and those that keep them out of off-topic contexts.

    python -m benchmarks --data FOLDER --work WORK --only load
    python -m training.resolution_weights --data FOLDER --store WORK/loaded

`resolution_examples.jsonl` and `resolution_unrelated.jsonl` are invented and model-labelled.
They stand for other trades and small stores, which the forum lacks.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sqlalchemy import select

from benchmarks.data import Record, read_records
from benchmarks.forum import TOP
from memory_service.bootstrap import Services, build_services
from memory_service.ledger.tables import contributions, resolutions, tickets
from memory_service.recall.query import parse_query
from memory_service.resolutions.points import embed_resolution, stack_vectors
from memory_service.resolutions.ranking import names_error
from memory_service.resolutions.reading import Reading
from memory_service.resolutions.relevance import crowding, relevance_signals
from memory_service.resolutions.search import FoundResolution
from memory_service.resolutions.terms import error_codes, telling_terms
from memory_service.resolutions.weights import WEIGHTS_FILE, Signals, weigh
from memory_service.settings import Settings

# The forum has no feedback and few merges or codes, so these are policy and not fitted.
SET = {"meaning": 1.0, "error_code": 0.1, "customers": 0.02, "feedback": 0.25, "recency": 0.01}
# Whatever the data says, exact words must count, and a confirmed fix must outrank its twin.
BOUNDS = {"keywords": (0.08, 1), "effort": (0, 1), "detail": (0, 1), "confirmed": (0.04, 1)}
FOLDS = 5
CANDIDATES = 30
# How much each kind of question counts. A wrong fix in a context costs more than a missing one.
KINDS = {
    "forum on": 0.5,
    "forum off": 10.0,
    "beside forum on": 0.5,
    "small on": 2.0,
    "small off": 2.0,
}
# Some links are to threads that no ranking could find, and must not pull at the weights.
STRAY_LINKS = 0.3


@dataclass(frozen=True)
class Link:
    """A question, and a thread that it was sent to."""

    thread: str
    candidates: list[Signals]
    right: int | None
    share: float


def read_links(services: Services, questions: list[Record]) -> list[Link]:
    joined = select(tickets.c.id, resolutions.c.id).select_from(
        contributions.join(tickets, tickets.c.pk == contributions.c.ticket_pk).join(resolutions)
    )
    with services.ledger.read() as db:
        entry_of = dict(db.execute(joined).all())
    asked = Counter(thread for question in questions for thread in question["tickets"])
    links = []
    for question in questions:
        found = _search(services, question["question"], CANDIDATES)
        places = {entry.id: place for place, entry in enumerate(found)}
        signals = [entry.signals for entry in found]
        links += [
            Link(thread, signals, places.get(entry_of.get(thread, "")), 1 / asked[thread])
            for thread in question["tickets"]
        ]
    return links


def fit_rank(links: list[Link]) -> Signals:
    """Maximize the chance of the linked thread under a softmax over the candidates."""
    names = [*SET, *BOUNDS]
    usable = [
        (np.array([[c[name] for name in names] for c in link.candidates]), link.right, link.share)
        for link in links
        if link.right is not None
    ]

    def loss(free: NDArray[np.float64]) -> float:
        weights = free[0] * np.array([*SET.values(), *free[1:]])
        chances = np.array([softmax(x @ weights)[at] for x, at, _ in usable])
        shares = np.array([share for _, _, share in usable])
        return float(-shares @ np.log((1 - STRAY_LINKS) * chances + STRAY_LINKS / CANDIDATES))

    fitted = minimize(loss, [15.0] + [0.06] * len(BOUNDS), bounds=[(1, 100), *BOUNDS.values()]).x
    return SET | dict(zip(BOUNDS, fitted[1:].round(3).tolist(), strict=True))


def hit_rate(links: list[Link], weights: Signals) -> float:
    def is_hit(link: Link) -> bool:
        scores = [weigh(candidate, weights) for candidate in link.candidates]
        return link.right is not None and sum(s > scores[link.right] for s in scores) < TOP

    return sum(link.share * is_hit(link) for link in links) / sum(link.share for link in links)


def cross_validate_rank(links: list[Link]) -> float:
    threads = sorted({link.thread for link in links})
    random.Random(0).shuffle(threads)
    hits = 0.0
    for fold in range(FOLDS):
        held = set(threads[fold::FOLDS])
        weights = fit_rank([link for link in links if link.thread not in held])
        hits += len(held) * hit_rate([link for link in links if link.thread in held], weights)
    return hits / len(threads)


def forum_samples(services: Services, data: Path) -> Iterator[tuple[str, Signals]]:
    """On-topic questions come whole and as their subject alone, so length gives nothing away."""
    whole = [question["question"] for question in read_records(data, "forum/questions")]
    off_topic = [question["question"] for question in read_records(data, "forum/off_topic")]
    on_topic = [*whole, *(question.partition("\n")[0] for question in whole)]
    for kind, questions in (("forum on", on_topic), ("forum off", off_topic)):
        for question in questions:
            found = _search(services, question, CANDIDATES)
            best = max(found[:TOP], key=lambda entry: entry.signals["meaning"])
            asked = telling_terms(question)
            yield kind, relevance_signals(asked, best.problem, best.signals, _crowding(found))


def example_samples(services: Services) -> Iterator[tuple[str, Signals]]:
    """Each question against its own entry, beside the forum or a few others, and against those."""
    encoder, here, chance = services.encoder, Path(__file__).parent, random.Random(0)
    reading, examples = Reading(encoder), read_records(here, "resolution_examples")
    stored = [embed_resolution(e["problem"], e["solution"], encoder) for e in examples]
    asked: list[tuple[int | None, str]] = [
        (own, question) for own, e in enumerate(examples) for question in e["questions"]
    ]
    asked += [(None, record["question"]) for record in read_records(here, "resolution_unrelated")]
    for own, question in (pair for pair in asked if reading.understands(pair[1])):
        cosines = stack_vectors(stored).entry @ encoder.query(question)
        meanings = [reading.meaning(cosine) for cosine in cosines.tolist()]
        cases = [("beside forum on", own, _crowding(_search(services, question, CANDIDATES)))]
        for size in (2, 8, 30):
            others = chance.sample([at for at in range(len(examples)) if at != own], size)
            others.sort(key=meanings.__getitem__, reverse=True)
            crowd = crowding([meanings[at] for at in others])
            cases += [("small on", own, crowd), ("small off", others[0], crowd)]
        for kind, at, crowd in cases:
            if at is not None:
                problem = examples[at]["problem"]
                named = names_error(problem, error_codes(question))
                ranked = {"meaning": meanings[at], "error_code": float(named)}
                yield kind, relevance_signals(telling_terms(question), problem, ranked, crowd)


def fit_relevance(samples: list[tuple[str, Signals]]) -> tuple[Signals, dict[str, float]]:
    """The weights, and for each kind the cross-validated share that gets a resolution."""
    kinds = np.array([kind for kind, _ in samples])
    inputs = np.array([list(signals.values()) for _, signals in samples])
    on_topic = np.char.endswith(kinds, "on")
    counts = Counter(kinds)
    costs = np.array([KINDS[kind] * len(samples) / counts[kind] for kind in kinds])

    def fit(rows: NDArray[np.intp]) -> NDArray[np.float64]:
        model = LogisticRegression(alpha=0.1, fit_intercept=False, max_iter=1000)
        return np.asarray(model.fit(inputs[rows], on_topic[rows], costs[rows]).coef_[0])

    served = np.zeros(len(samples), dtype=bool)
    for fitted, held in StratifiedKFold(FOLDS).split(inputs, kinds):
        served[held] = inputs[held] @ fit(fitted) > 0
    weights = dict(zip(samples[0][1], fit(np.arange(len(samples))).round(2).tolist(), strict=True))
    return weights, {kind: round(float(served[kinds == kind].mean()), 3) for kind in KINDS}


def _crowding(found: list[FoundResolution]) -> float:
    return crowding(sorted((entry.signals["meaning"] for entry in found), reverse=True))


def _search(services: Services, question: str, limit: int) -> list[FoundResolution]:
    return services.resolution_search.search(parse_query(question, services.encoder), limit=limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--store", type=Path, required=True, help="a data folder with the forum")
    arguments = parser.parse_args()
    with build_services(Settings(data_dir=arguments.store)) as services:
        links = read_links(services, read_records(arguments.data, "forum/questions"))
        samples = [*forum_samples(services, arguments.data), *example_samples(services)]
    rank = fit_rank(links)
    print(f"hit@3, meaning alone: {hit_rate(links, dict.fromkeys(rank, 0.0) | {'meaning': 1}):.3f}")
    print(f"fitted: {hit_rate(links, rank):.3f}; cross-validated: {cross_validate_rank(links):.3f}")
    relevance, served = fit_relevance(samples)
    print(f"given a resolution, cross-validated: {served}")
    WEIGHTS_FILE.write_text(json.dumps({"rank": rank, "relevance": relevance}, indent=2) + "\n")


if __name__ == "__main__":
    main()
