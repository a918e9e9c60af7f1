"""The commonest problems that have no fix: like tickets, none of which taught one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, select

from memory_service.admin.schemas import Described
from memory_service.encoder import Vector
from memory_service.index.base import Index
from memory_service.ledger.tables import POSITION_BITS, contributions, passages, tickets
from memory_service.recall.sketches import passage_vector
from memory_service.resolutions.terms import telling_terms

_LATEST_TICKETS = 10_000
_MOST_COMPARED = 500
_MOST_PROBLEMS = 6
_MOST_EXAMPLES = 4
_SAME_PROBLEM = 0.65
_ANSWERED = 0.8
_TITLE_WORDS = 14
_WORD = re.compile(r"\w+")
_GAP = "…"


class Unsolved(Described):
    title: str
    """One ticket's subject, less every word that no other customer of the group used."""
    tickets: int
    customers: int
    examples: list[str]
    """The ids of the newest tickets."""


def find_unsolved(db: Connection, index: Index, since: datetime) -> list[Unsolved]:
    openings = _openings_without_fix(db, since)
    if not openings:
        return []
    vectors = np.array([passage_vector(opening.vector) for opening in openings])
    problems: list[Unsolved] = []
    for members in _groups(vectors):
        group = [openings[member] for member in members]
        customers = len({opening.customer_pk for opening in group})
        if customers > 1 and not _is_answered(index, vectors[members]):
            examples = [opening.id for opening in group[:_MOST_EXAMPLES]]
            problems.append(
                Unsolved(
                    title=_title(group), tickets=len(group), customers=customers, examples=examples
                )
            )
        if len(problems) == _MOST_PROBLEMS:
            break
    return problems


def _openings_without_fix(db: Connection, since: datetime) -> Sequence[Row[Any]]:
    """The first passage of each recent ticket that taught no fix, newest first."""
    latest = (
        select(*tickets.c["pk", "stage", "received_at"])
        .order_by(tickets.c.pk.desc())
        .limit(_LATEST_TICKETS)
        .subquery()
    )
    taught = select(contributions.c.ticket_pk).filter_by(ticket_pk=latest.c.pk).exists()
    pks = db.scalars(
        select(latest.c.pk)
        .where(latest.c.stage == "done", latest.c.received_at >= since, ~taught)
        .order_by(latest.c.pk.desc())
        .limit(_MOST_COMPARED)
    )
    return db.execute(
        select(*tickets.c["id", "customer_pk", "subject"], *passages.c["text", "vector"])
        .join(passages, passages.c.ticket_pk == tickets.c.pk)
        .where(passages.c.pk.in_([pk << POSITION_BITS for pk in pks]))
        .where(passages.c.role == "customer")
        .order_by(passages.c.pk.desc())
    ).all()


def _groups(vectors: Vector) -> Iterator[list[int]]:
    """Rows that lie close to one of them, the largest group first. Each row is used once."""
    close = vectors @ vectors.T >= _SAME_PROBLEM
    while len(members := close[close.sum(axis=1).argmax()].nonzero()[0]) > 1:
        yield members.tolist()
        close[members] = close[:, members] = False


def _is_answered(index: Index, vectors: Vector) -> bool:
    centre = vectors.sum(axis=0)
    hits = index.resolutions.search(centre / np.linalg.norm(centre), {"status": ["published"]}, 1)
    return max(hits.values(), default=0) >= _ANSWERED


def _title(group: Sequence[Row[Any]]) -> str:
    """Words of one customer alone are left out, so that the overview shows nobody's own data."""
    users: dict[str, set[int]] = defaultdict(set)
    for opening in group:
        for word in _WORD.findall(f"{opening.subject} {opening.text}".casefold()):
            users[word].add(opening.customer_pk)

    def shared_part(opening: Row[Any]) -> str:
        words = (opening.subject or opening.text).split()[:_TITLE_WORDS]
        kept = (
            word if all(len(users[part]) > 1 for part in _WORD.findall(word.casefold())) else _GAP
            for word in words
        )
        return re.sub(f"{_GAP}( {_GAP})+", _GAP, " ".join(kept))

    titles = map(shared_part, group)
    return max(titles, key=lambda title: len(telling_terms(title)) - 2 * title.count(_GAP))
