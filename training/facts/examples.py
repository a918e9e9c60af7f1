"""The marked sentences that the tagger is fitted on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import read_records
from memory_service.tickets.schemas import Ticket
from training.fixes.threads import digest
from workers.cleaning import clean
from workers.extraction.facts.marks import Kind, Mark
from workers.extraction.facts.tagger import ASKED, EFFECTS
from workers.extraction.sentences import sentences

_FOLDER = Path(__file__).parent
_SIGNS = dict(zip(("", "+", "!", "-"), EFFECTS, strict=True))
_MARK = re.compile(r"\{([a-z]+)([+!-]?)\|([^{}|]+)\}")
_BY_OFFSETS = re.compile(r"([a-z]+)([+!-]?):(\d+)-(\d+)")
_HELD_OUT = 12
# In a sentence, one value of these kinds reads as well as another.
_SWAPPED = (Kind.USES, Kind.HAS, Kind.PLAN, Kind.PLACE, Kind.TEAM, Kind.VERSION, Kind.EMPLOYER)
_SWAP_ODDS = 0.25
_BARE_ODDS = 0.15


class Example(NamedTuple):
    text: str
    marks: list[Mark]

    @property
    def is_held_out(self) -> bool:
        return int(digest(self.text), 16) % _HELD_OUT == 0


def parse(line: str) -> Example:
    text, *parts = _MARK.split(line.replace(" >> ", ASKED))
    marks = []
    for kind, sign, value, after in zip(*[iter(parts)] * 4, strict=True):
        marks.append(Mark(len(text), len(text + value), Kind(kind), _SIGNS[sign]))
        text += value + after
    return Example(text, marks)


def invented_examples() -> dict[str, list[Example]]:
    files = sorted(_FOLDER.glob("sentences/*.txt"))
    return {
        file.stem: [parse(line) for line in file.read_text("utf-8").splitlines()] for file in files
    }


def real_examples(data: Path, source: str) -> Iterator[Example]:
    lines = (_FOLDER / f"{source}.txt").read_text("utf-8").splitlines()
    labelled = dict(line.partition(" ")[::2] for line in lines)
    for ticket in read_records(data, f"{source}/tickets"):
        turns = clean(Ticket.model_validate(ticket)).turns
        for text in (text for turn in turns for text in sentences(turn.text)):
            if (labels := labelled.pop(digest(text), None)) is not None:
                marks = [
                    Mark(int(start), int(end), Kind(kind), _SIGNS[sign])
                    for kind, sign, start, end in _BY_OFFSETS.findall(labels)
                ]
                yield Example(text, marks)


def varied(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Some get other values or lose their full stop, so that neither is learned by heart."""
    values = defaultdict(list)
    for text, marks in examples:
        for mark in marks:
            values[mark.kind].append(text[mark.start : mark.end])
    for text, marks in examples:
        made, moved, read = "", [], 0
        for mark in marks:
            made += text[read : mark.start]
            is_swapped = mark.kind in _SWAPPED and chance.random() < _SWAP_ODDS
            value = chance.choice(values[mark.kind]) if is_swapped else text[mark.start : mark.end]
            moved.append(Mark(len(made), len(made + value), mark.kind, mark.effect))
            made, read = made + value, mark.end
        rest = text[read:]
        yield Example(made + (rest.rstrip(".") if chance.random() < _BARE_ODDS else rest), moved)
