"""What either extractor reads in a message, before it is given a slot."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

IsPlace = Callable[[str], bool]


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
    """Ends the facts worded like its value: "we now host on" ends each "Hosts on"."""


@dataclass(frozen=True)
class Statement:
    text: str
    value: str
    """The thing itself: "Node.js 18", "Enterprise", "12"."""
    topic: str = ""
    """A `Topic`, or another noun that has one value at a time. Empty for things that add up."""
    effect: Effect = Effect.STATES
    doubtful: bool = False
    """Grammar alone can't tell it from a symptom or small talk."""
    in_passing: bool = False
    """Named on the way to something else, as in "my Pixel froze"."""


def using(thing: str) -> Statement:
    return Statement(f"Uses {thing}", thing, doubtful=True)


def bare_version(version: str) -> Statement:
    """A version with no product's name is that of the desk's own product."""
    number = version.lower().removeprefix("version ").removeprefix("v")
    return Statement(f"Runs version {number}", number, "version")


def ending(value: str, topic: str = "") -> Statement:
    return Statement(f"No longer: {value or topic}", value, topic, Effect.ENDS)


def displacing(wording: str) -> Statement:
    return Statement(f"No longer: {wording}", wording, effect=Effect.DISPLACES)
