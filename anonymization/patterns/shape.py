"""A regular expression with a check, which both Presidio and the fast maskers run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from anonymization.findings import PLACEHOLDER, Finding


@dataclass(frozen=True)
class Shape:
    """Finds `pattern`, or its group named `value`, wherever `check` accepts the matched text."""

    type: str
    pattern: str
    check: Callable[[str], object] = bool

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def find(self, text: str) -> Iterator[Finding]:
        group = "value" if "value" in self._compiled.groupindex else 0
        for match in self._compiled.finditer(text):
            if not PLACEHOLDER.match(match[group]) and self.check(match[group]):
                yield Finding(self.type, *match.span(group))
