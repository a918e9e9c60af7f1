"""What was found where, and the placeholders that stand for it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

TYPES = (
    "ADDRESS",
    "BIRTH_DATE",
    "CARD",
    "EMAIL",
    "HOST",
    "IBAN",
    "ID",
    "IP",
    "MAC",
    "NATIONAL_ID",
    "ORGANIZATION",
    "PATH",
    "PERSON",
    "PHONE",
    "REDACTED",
    "SECRET",
    "USER",
)
PLACEHOLDER = re.compile(f"<(?:{'|'.join(TYPES)})>")


@dataclass(frozen=True, slots=True)
class Finding:
    """A stretch of the input that was replaced by `<type>`. It never carries the value."""

    type: str
    start: int
    end: int


Finder = Callable[[str], Iterable[Finding]]


def find_all(finders: Iterable[Finder], text: str) -> Iterator[Finding]:
    return (found for finder in finders for found in finder(text))


def merge(findings: Iterable[Finding]) -> list[Finding]:
    """Join overlapping findings. Of two that start together, the longer or earlier one names it."""
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda found: (found.start, -found.end)):
        if not merged or finding.start >= merged[-1].end:
            merged.append(finding)
        elif finding.end > merged[-1].end:
            merged[-1] = Finding(merged[-1].type, merged[-1].start, finding.end)
    return merged


def replace(text: str, findings: Iterable[Finding]) -> str:
    """Put each finding's placeholder in its place."""
    pieces = []
    position = 0
    for finding in merge(findings):
        pieces += [text[position : finding.start], f"<{finding.type}>"]
        position = finding.end
    return "".join(pieces) + text[position:]


class Stretches:
    """Parts of a text, such as its commands or its links, for quick look-up."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._parts = merge(Finding("", *span) for span in spans)

    def covers(self, start: int, end: int) -> bool:
        before = bisect_right(self._parts, start, key=lambda part: part.start)
        return before > 0 and end <= self._parts[before - 1].end

    def spare(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """The findings that don't lie wholly inside one of the parts."""
        return (found for found in findings if not self.covers(found.start, found.end))
