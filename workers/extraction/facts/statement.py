"""What either extractor reads in a message, before it is given a slot."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class Topic(StrEnum):
    """Things that a customer has one of at a time."""

    PLAN = "plan"
    BILLING = "billing cycle"
    PAYMENT = "payment method"
    CURRENCY = "currency"
    MEMBERSHIP = "membership"
    TEAM_SIZE = "team size"
    LOCATION = "location"
    ADDRESS = "address"
    TIME_ZONE = "time zone"
    CONTACT = "contact channel"
    LANGUAGE = "preferred language"
    ROLE = "job"
    EMPLOYER = "employer"
    SIZE = "size"
    SEAT = "preferred seat"


class Effect(Enum):
    STATES = auto()
    ADDS = auto()
    """Said with "also" or "a second", so it leaves another version of the thing alone."""
    REPLACES = auto()
    """Said as a change, so it replaces even a version named in the same message."""
    ENDS = auto()
    DISPLACES = auto()
    """Ends the facts that hold its value's words: a new bank ends "Uses Chase (bank)"."""


@dataclass(frozen=True)
class Statement:
    text: str
    value: str
    """The thing itself: "Node.js 18", "Enterprise", "12"."""
    topic: str = ""
    """A `Topic`, or another noun that has one value at a time. Empty for things that add up."""
    effect: Effect = Effect.STATES
