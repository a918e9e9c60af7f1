"""Fit the weights that order resolutions, on the threads that forum helpers linked to."""

import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax
from sqlalchemy import select

from benchmarks.data import Record
from benchmarks.forum import TOP
from memory_service.bootstrap import Services
from memory_service.ledger.tables import contributions, resolutions, tickets
from memory_service.recall.query import parse_query
from memory_service.resolutions.search import BY_MEANING
from memory_service.resolutions.weights import Signals, weigh

# The forum has no feedback and few merges or codes, so these are policy and not fitted.
SET = {"meaning": 1.0, "error_code": 0.1, "customers": 0.02, "feedback": 0.25, "recency": 0.01}
# Whatever the data says, exact words must count, and a confirmed fix must outrank its twin.
BOUNDS = {"keywords": (0.08, 1), "effort": (0, 1), "detail": (0, 1), "confirmed": (0.04, 1)}
FOLDS = 5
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
        query = parse_query(question["question"], services.encoder)
        found = services.resolution_search.search(query, limit=BY_MEANING)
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
        return float(-shares @ np.log((1 - STRAY_LINKS) * chances + STRAY_LINKS / BY_MEANING))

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
