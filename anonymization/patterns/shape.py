"""A regular expression with a check, which both Presidio and the fast maskers run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from anonymization.findings import PLACEHOLDER, Finding


@dataclass(frozen=True)
class Shape:
    """Finds `pattern`, or its group named `value`, wherever `check` accepts the matched text.

    To keep time linear, a pattern starts only where a token starts or bounds its repeats.
    """

    type: str
    pattern: str
    check: Callable[[str], object] = bool

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def __call__(self, text: str) -> Iterator[Finding]:
        group = "value" if "value" in self._compiled.groupindex else 0
        for match in self._compiled.finditer(text):
            if not PLACEHOLDER.match(match[group]) and self.check(match[group]):
                yield Finding(self.type, *match.span(group))


def any_of(words: str) -> str:
    """Turn patterns separated by white space into one alternation."""
    return f"(?:{'|'.join(words.split())})"


def digits(value: str) -> list[int]:
    return [int(character) for character in value if character.isdecimal()]


def is_one_of(words: str) -> Callable[[str], bool]:
    """Return a test of whether a whole text is one of `any_of(words)`, in any letter case."""
    pattern = regex.compile(any_of(words), regex.IGNORECASE)
    return lambda value: pattern.fullmatch(value) is not None
