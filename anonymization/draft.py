"""A text being scrubbed. Each layer reads it with the earlier layers' placeholders in place."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import regex

from anonymization.findings import PLACEHOLDER, Finding, Stretches, merge

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Mn}\r]+")
_LOOKALIKES = {"‐": "-", "‑": "-", "‒": "-", "’": "'"}


class _Piece(NamedTuple):
    """A stretch of the draft, starting at `at`, and the stretch of the input it stands for."""

    at: int
    start: int
    end: int
    is_masked: bool


class Draft:
    """`text` has no invisible marks, odd spaces or wide letters. `findings` refer to the input."""

    def __init__(self, original: str) -> None:
        self._original = original.translate({ord(odd): _plain(odd) for odd in set(original)})
        self._invisible = [Finding("", *run.span()) for run in _INVISIBLE.finditer(original)]
        self.findings: list[Finding] = []
        self._render()

    def mask(self, found: Iterable[Finding]) -> bool:
        """Mask stretches of `self.text`, and say whether any of them was new."""
        done = Stretches(match.span() for match in PLACEHOLDER.finditer(self.text))
        new = [
            Finding(each.type, self._origin(each.start)[0], self._origin(each.end - 1)[1])
            for each in done.spare(found)
        ]
        if new:
            self.findings = self._join_names(merge([*self.findings, *new]))
            self._render()
        return bool(new)

    def masked_values(self) -> list[tuple[str, str]]:
        return [(each.type, self._original[each.start : each.end]) for each in self.findings]

    def _origin(self, at: int) -> tuple[int, int]:
        piece = self._pieces[bisect_right(self._pieces, at, key=lambda piece: piece.at) - 1]
        start = piece.start + at - piece.at
        return (piece.start, piece.end) if piece.is_masked else (start, start + 1)

    def _join_names(self, findings: list[Finding]) -> list[Finding]:
        """A full name gets one placeholder."""
        joined = findings[:1]
        for finding in findings[1:]:
            last = joined[-1]
            gap = self._original[last.end : finding.start]
            if last.type == finding.type == "PERSON" and gap in ("", " ", "-"):
                joined[-1] = Finding("PERSON", last.start, finding.end)
            else:
                joined.append(finding)
        return joined

    def _render(self) -> None:
        texts: list[str] = []
        self._pieces: list[_Piece] = []
        at = position = 0
        end = Finding("", len(self._original), len(self._original))
        for cut in [*merge([*self.findings, *self._invisible]), end]:
            kept, placeholder = self._original[position : cut.start], cut.type and f"<{cut.type}>"
            self._pieces.append(_Piece(at, position, cut.start, is_masked=False))
            self._pieces.append(_Piece(at + len(kept), cut.start, cut.end, is_masked=True))
            texts += [kept, placeholder]
            at, position = at + len(kept) + len(placeholder), cut.end
        self.text = "".join(texts)


def _plain(character: str) -> str:
    """The character as the patterns and tokenizers expect it, always one for one."""
    if unicodedata.category(character) == "Cs":
        return "?"
    even = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return even if len(even) == 1 else character
