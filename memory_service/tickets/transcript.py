"""A ticket after cleaning, and what extraction finds in it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Turn:
    """A public message as plain text, with code in backticks and secrets masked."""

    id: str
    role: Literal["customer", "agent"]
    text: str
    author: str | None = None
    at: datetime | None = None


@dataclass(frozen=True)
class Transcript:
    turns: tuple[Turn, ...]
    subject: str = ""
    outcome: Literal["resolved", "unresolved"] | None = None


@dataclass(frozen=True)
class FactClaim:
    """One statement by a customer about themselves.

    Claims with the same `slot` compete: a newer `value` supersedes and the same one confirms.
    Things that add up, such as devices, each get a slot of their own.
    """

    text: str
    slot: str
    value: str
    message_id: str
    ended: bool = False
    """The customer no longer has what the slot held."""


@dataclass(frozen=True)
class Fix:
    """A problem and the steps that solved it, not yet anonymized."""

    problem: str
    solution: str
    message_ids: tuple[str, ...]
    """The messages that gave the solution, the main one first."""
    confirmed: bool
    """The customer said that it worked."""
    hold_reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Extraction:
    facts: tuple[FactClaim, ...] = ()
    fix: Fix | None = None
    llm_tokens: int = 0
