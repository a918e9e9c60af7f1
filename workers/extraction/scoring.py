"""Scores an extractor against tickets that say what should be learned from them."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from anonymization.spelling import fold
from memory_service.errors import Invalid, Unavailable, Unprocessable
from memory_service.faults import describe_faults
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.transcript import Extraction, Fix
from workers.cleaning import clean
from workers.extraction.extractor import Extractor

_WAITS = 5
# A longer wait is a daily limit or a wrong setting, which the user should hear of at once.
_LONGEST_WAIT = 59.9


class Expected(BaseModel):
    """A label that is left out is not scored."""

    model_config = ConfigDict(extra="forbid")

    facts: list[str] | None = None
    solution_message_id: str | None = None
    solution_has: list[str] = []


class LabelledTicket(Ticket):
    expected: Expected

    @model_validator(mode="after")
    def _solution_is_a_message(self) -> Self:
        wanted = self.expected.solution_message_id
        if wanted is not None and all(message.id != wanted for message in self.messages):
            raise ValueError("expected.solution_message_id is not the id of a message")
        return self


class Share(BaseModel):
    right: int = 0
    of: int = 0

    def count(self, is_right: bool) -> bool:
        self.right += is_right
        self.of += 1
        return is_right

    def __str__(self) -> str:
        return f"{self.right} of {self.of} ({self.right / self.of:.0%})" if self.of else "no labels"


class Report(BaseModel):
    extractor: str
    tickets: int
    failed: int = 0
    fact_recall: Share = Share()
    fact_precision: Share = Share()
    fixes_found: Share = Share()
    no_fix_respected: Share = Share()
    llm_tokens: int = 0
    seconds: float = 0
    mistakes: list[str] = []

    def as_text(self) -> str:
        rows = {
            "Extractor": self.extractor,
            "Tickets": f"{self.tickets}, of which {self.failed} failed",
            "Expected facts found": self.fact_recall,
            "Found facts expected": self.fact_precision,
            "Right fix found": self.fixes_found,
            "Rightly no fix": self.no_fix_respected,
            "LLM tokens": f"{self.llm_tokens:,} ({self.llm_tokens // self.tickets:,} a ticket)",
            "Time": f"{self.seconds:.2f} s ({1000 * self.seconds / self.tickets:,.0f} ms a ticket)",
        }
        return "\n".join([*self.mistakes, *(f"{name:<22}{value}" for name, value in rows.items())])


def read_labelled(file: Path) -> list[LabelledTicket]:
    tickets = []
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    tickets.append(LabelledTicket.model_validate_json(line))
            except ValidationError as error:
                raise Invalid(f"Line {number} of {file.name}: {describe_faults(error)}") from None
    if not tickets:
        raise Invalid(f"{file.name} holds no tickets.")
    return tickets


def score(name: str, extractor: Extractor, tickets: Sequence[LabelledTicket]) -> Report:
    report = Report(extractor=name, tickets=len(tickets))
    for ticket in tickets:
        try:
            found, seconds = _extract_patiently(extractor, ticket)
        except Unprocessable as failure:
            found, seconds = Extraction(), 0
            report.failed += 1
            report.mistakes.append(f"{ticket.id}: {failure.detail}")
        report.seconds += seconds
        report.llm_tokens += found.llm_tokens
        mistakes = _score_facts(report, ticket.expected, found)
        mistakes += _score_fix(report, ticket.expected, found.fix)
        report.mistakes += [f"{ticket.id}: {mistake}" for mistake in mistakes]
    return report


def _extract_patiently(extractor: Extractor, ticket: Ticket) -> tuple[Extraction, float]:
    """Waits out rate limits, and leaves the waiting out of the time."""
    transcript = clean(ticket)
    waits = 0
    while True:
        started = time.perf_counter()
        try:
            return extractor.extract(transcript), time.perf_counter() - started
        except Unavailable as outage:
            waits += 1
            if waits > _WAITS or outage.retry_after is None or outage.retry_after > _LONGEST_WAIT:
                raise
            time.sleep(outage.retry_after)


def _score_facts(report: Report, expected: Expected, found: Extraction) -> list[str]:
    if expected.facts is None:
        return []
    facts = [claim.text for claim in found.facts if not claim.ended]
    mistakes = []
    for wanted in expected.facts:
        if not report.fact_recall.count(any(fold(wanted) in fold(fact) for fact in facts)):
            mistakes.append(f"missed the fact {wanted!r}")
    for fact in facts:
        if not report.fact_precision.count(any(fold(one) in fold(fact) for one in expected.facts)):
            mistakes.append(f"did not expect the fact {fact!r}")
    return mistakes


def _score_fix(report: Report, expected: Expected, fix: Fix | None) -> list[str]:
    if "solution_message_id" not in expected.model_fields_set:
        return []
    shared = fix if fix and not fix.hold_reasons else None
    if expected.solution_message_id is None:
        return [] if report.no_fix_respected.count(not shared) else ["found a fix where none was"]
    is_right = (
        shared is not None
        and shared.message_ids[0] == expected.solution_message_id
        and all(fold(words) in fold(shared.solution) for words in expected.solution_has)
    )
    return [] if report.fixes_found.count(is_right) else ["missed the fix"]
