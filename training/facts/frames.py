"""Sentences made from frames, which teach what few written ones can: tense, denial and hearsay."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from training.facts.examples import Example, parse

_CHOICE = re.compile(r"\[([^][]*)\]")
_SLOT = re.compile(r"<(\w+)>")


def framed(examples: Sequence[Example], count: int, chance: random.Random) -> Iterator[Example]:
    """`[a/b]` is a choice. `<name>` is a line under `= name`, or a value from the examples."""
    choices = _values(examples)
    for section in Path(__file__).with_name("frames.txt").read_text("utf-8").split("= ")[1:]:
        name, *lines = filter(None, section.splitlines())
        choices[name] = lines

    def fill(text: str) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("/")), text)
        return _SLOT.sub(lambda slot: fill(chance.choice(choices[slot[1]])), text)

    return (parse(fill("<sentence>")) for _ in range(count))


def _values(examples: Sequence[Example]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = defaultdict(list)
    for text, marks in examples:
        for mark in marks:
            values[mark.kind].append(text[mark.start : mark.end])
    values["name"] = [value for value in values["uses"] if not re.search(r"\d", value)]
    values["device"] = [value for value in values["has"] if re.match(r"i?[A-Z]", value)]
    return {kind: sorted(set(own)) for kind, own in values.items()}
