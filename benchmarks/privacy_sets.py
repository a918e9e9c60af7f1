"""Read the privacy sets, and score a scrubbed text against them."""

import json
import random
import re
import string
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

SETS = ("support.txt", "presidio.jsonl", "wnut.jsonl", "turkish.jsonl", "technical.jsonl")
_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "A": string.ascii_uppercase,
    "d": string.digits,
}


@dataclass(frozen=True)
class Case:
    """`remove` holds (type, value) pairs that must go, and `keep` the terms that must stay."""

    text: str
    remove: list[tuple[str, str]]
    keep: list[str]

    @property
    def rest(self) -> str:
        """The text without its identifiers."""
        text = self.text
        for _, value in sorted(self.remove, key=lambda pair: -len(pair[1])):
            text = text.replace(value, " ", 1)
        return text


def marked_case(line: str, chance: random.Random) -> Case:
    """Read a line where «this» must go and ⟦this⟧ must stay. `{a24}` is 24 random characters."""
    line = re.sub(
        r"\{([aAd])(\d+)\}",
        lambda slot: "".join(chance.choices(_ALPHABETS[slot[1]], k=int(slot[2]))),
        line,
    )
    remove = [("any", value) for value in re.findall("(?s)«(.*?)»", line)]
    return Case(re.sub("[«»⟦⟧]", "", line), remove, re.findall("(?s)⟦(.*?)⟧", line))


def read_set(data: Path, name: str) -> list[Case]:
    lines = filter(None, (data / "privacy" / name).read_text("utf-8").split("\n"))
    if name.endswith(".txt"):
        chance = random.Random(0)
        return [marked_case(line, chance) for line in lines]
    return [
        Case(row["text"], [(item["type"], item["value"]) for item in row["remove"]], row["keep"])
        for row in map(json.loads, lines)
    ]


def fitting_part(cases: list[Case]) -> list[Case]:
    """The first two thirds. The rest is never fitted or tuned on."""
    return cases[: len(cases) * 2 // 3]


def leaks(value: str, scrubbed: str, rest: str = "") -> bool:
    """Whether any word of three or more characters survives, outside the placeholders.

    Occurrences that `rest`, the text around the identifiers, accounts for are not counted.
    """
    left = _words(re.sub(r"<[A-Z_]+>", " ", scrubbed)) - _words(rest)
    return bool(left & _words(value))


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w{3,}", text.lower()))
