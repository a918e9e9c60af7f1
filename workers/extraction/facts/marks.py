"""The words of a sentence that name a fact, and the kinds of fact."""

from dataclasses import dataclass
from enum import StrEnum, auto

from workers.extraction.facts.statement import Effect


class Kind(StrEnum):
    """`training/facts/README.md` defines each."""

    USES = auto()
    HAS = auto()
    VERSION = auto()
    AS = auto()
    IS = auto()
    DOES = auto()
    PREFERS = auto()
    AVOIDS = auto()
    SPEAKS = auto()
    LANGUAGE = auto()
    CONTACT = auto()
    PLAN = auto()
    MEMBER = auto()
    BILLING = auto()
    PAYMENT = auto()
    CURRENCY = auto()
    TEAM = auto()
    PLACE = auto()
    ADDRESS = auto()
    ZONE = auto()
    JOB = auto()
    EMPLOYER = auto()
    SIZE = auto()


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    kind: Kind
    effect: Effect
    odds: float = 1.0
