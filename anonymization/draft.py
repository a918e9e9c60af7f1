"""A text being scrubbed. Each layer reads it with the earlier layers' placeholders in place."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from anonymization.findings import PLACEHOLDER, Finding, Stretches, merge


@cache
def _plain(character: str) -> str:
    """The character as a pattern expects it: invisible marks go, odd spaces and widths are evened."""
    category = unicodedata.category(character)
    if category in ("Cf", "Mn") or character == "\r":
        return ""
    if category == "Cs":
        return "?"
    if character in "‐‑‒’":
        return "'" if character == "’" else "-"
    even = unicodedata.normalize("NFKC", character)
    return even if len(even) == 1 else character


class Draft:
    def __init__(self, original: str) -> None:
        self._original = original
        self.findings: list[Finding] = []
        self._render()

    def mask(self, found: Iterable[Finding]) -> bool:
        """Mask stretches of `self.text`, and say whether any of them was new."""
        done = Stretches(match.span() for match in PLACEHOLDER.finditer(self.text))
        new = [
            Finding(
                finding.type, self._origins[finding.start][0], self._origins[finding.end - 1][1]
            )
            for finding in found
            if not done.covers(finding.start, finding.end)
        ]
        if new:
            self.findings = self._join_names(merge([*self.findings, *new]))
            self._render()
        return bool(new)

    def _join_names(self, findings: list[Finding]) -> list[Finding]:
        """A full name gets one placeholder."""
        joined = findings[:1]
        for finding in findings[1:]:
            last = joined[-1]
            if last.type == finding.type == "PERSON" and self._original[
                last.end : finding.start
            ] in (" ", "-"):
                joined[-1] = Finding("PERSON", last.start, finding.end)
            else:
                joined.append(finding)
        return joined

    def _render(self) -> None:
        characters: list[str] = []
        self._origins: list[tuple[int, int]] = []
        position = 0
        for finding in [*self.findings, None]:
            for at in range(position, finding.start if finding else len(self._original)):
                if character := _plain(self._original[at]):
                    characters.append(character)
                    self._origins.append((at, at + 1))
            if finding:
                characters.append(f"<{finding.type}>")
                self._origins += [(finding.start, finding.end)] * len(characters[-1])
                position = finding.end
        self.text = "".join(characters)
