"""Decide whether a new problem and fix is one that the store already has.

A missed merge costs a repeated entry and a wrong one loses a fix, so doubt keeps them apart.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection, select

from memory_service.index.base import Index
from memory_service.ledger.tables import resolutions
from memory_service.resolutions.points import Vectors, unpack_vectors
from memory_service.resolutions.steps import Steps, contradict, read_steps
from memory_service.resolutions.terms import error_codes, shared_share, telling_terms

_CANDIDATES = 16
_SHARED_IN_PROBLEMS = 0.2


class _Likeness(NamedTuple):
    problems: float
    solutions: float
    shared_steps: float


# The more a fix names, the less it could be the fix for some other problem.
_FOR_CODE = _Likeness(problems=0.55, solutions=0.55, shared_steps=0.5)
_FOR_A_PROCEDURE = _Likeness(problems=0.58, solutions=0.8, shared_steps=0.6)
_FOR_STEPS = _Likeness(problems=0.66, solutions=0.78, shared_steps=0.6)
_FOR_STOCK_ADVICE = _Likeness(problems=0.8, solutions=0.78, shared_steps=0.6)
_STOCK_TERMS, _TERMS_OF_A_PROCEDURE = 2, 6


@dataclass(frozen=True)
class Wording:
    problem: str
    solution: str
    vectors: Vectors

    @cached_property
    def steps(self) -> Steps:
        return read_steps(self.solution)


def find_same(
    db: Connection, index: Index, problem: str, solution: str, vector: bytes
) -> int | None:
    """The pk of the closest entry, in any status, with the same problem and the same fix."""
    new = Wording(problem, solution, unpack_vectors(vector))
    hits = index.resolutions.search(new.vectors.entry, {}, _CANDIDATES)
    row = resolutions.c
    wanted = select(row.pk, row.problem, row.solution, row.vector).where(row.pk.in_(hits))
    for entry in sorted(db.execute(wanted), key=lambda entry: -hits[entry.pk]):
        if is_same(new, Wording(entry.problem, entry.solution, unpack_vectors(entry.vector))):
            return int(entry.pk)
    return None


def is_same(one: Wording, other: Wording) -> bool:
    needed = _likeness_needed(min(one.steps, other.steps, key=lambda steps: len(steps.terms)))
    return bool(
        one.vectors.problem @ other.vectors.problem >= needed.problems
        and one.vectors.solution @ other.vectors.solution >= needed.solutions
        # Words must agree too: to an encoder, all text in a language it doesn't know is alike.
        and _problems_overlap(one, other) >= _SHARED_IN_PROBLEMS
        and shared_share(one.steps.terms, other.steps.terms) >= needed.shared_steps
        and not _name_other_errors(one, other)
        and not contradict(one.steps, other.steps)
    )


def _likeness_needed(steps: Steps) -> _Likeness:
    if steps.names_code:
        return _FOR_CODE
    if len(steps.terms) >= _TERMS_OF_A_PROCEDURE:
        return _FOR_A_PROCEDURE
    return _FOR_STEPS if len(steps.terms) > _STOCK_TERMS else _FOR_STOCK_ADVICE


def _name_other_errors(one: Wording, other: Wording) -> bool:
    ours, theirs = error_codes(one.problem), error_codes(other.problem)
    return bool(ours and theirs and not ours & theirs)


def _problems_overlap(one: Wording, other: Wording) -> float:
    return shared_share(telling_terms(one.problem), telling_terms(other.problem))
