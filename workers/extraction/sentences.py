"""Splitting a cleaned message into sentences."""

import re
from itertools import pairwise

from memory_service.recall.sentences import sentence_spans

_FENCED = re.compile(r"(```.*?```)", re.DOTALL)
# Mail programs wrap near column 72, so a line of prose that runs on in lower case is one sentence.
# Small words tell it from a long command, which must keep its own line.
_WRAPPED = re.compile(
    r"^(?=.{0,80}? (?:the|to|and|that|of|is|we|you|my|it|ve|bir|için) )(?!.{0,80}? --?\w)"
    r"(.{55,80}[\w,])\n(?=[a-zçğıöşü])",
    re.MULTILINE,
)
_LONGEST_ASIDE = 80
_ITEM_NUMBER = re.compile(r"(?<!\S)(\d{1,2})[.)] ")


def sentences(text: str) -> list[str]:
    """The sentences and list items of a text, with code, versions and URLs kept whole.

    A fenced block is one sentence, fences included.
    """
    found: list[str] = []
    for position, part in enumerate(_FENCED.split(text)):
        if position % 2:
            found.append(part)
        else:
            for line in _WRAPPED.sub(r"\1 ", part).splitlines():
                for item in _list_items(line.strip()):
                    found.extend(_split(item))
    return [sentence for sentence in found if sentence]


def _list_items(line: str) -> list[str]:
    """Split "1. Open it 2. Close it", which is what HTML leaves of a list typed line by line."""
    starts: list[int] = []
    for number in _ITEM_NUMBER.finditer(line):
        if int(number[1]) == len(starts) + 1:
            starts.append(number.start())
    if len(starts) < 2 or line[: starts[0]].rstrip()[-1:].isalnum():
        return [line]
    return [line[start:end].strip() for start, end in pairwise([0, *starts, len(line)])]


def _split(line: str) -> list[str]:
    ends = [end for _, end in sentence_spans(line) if not _runs_on(line, end)]
    return [line[start:end].strip() for start, end in pairwise([0, *ends, len(line)])]


def _runs_on(line: str, end: int) -> bool:
    """The dot is an argument, as in "docker build . -t app", or is inside a path or brackets."""
    ahead = line[end : end + _LONGEST_ASIDE]
    in_brackets = ")" in ahead.partition("(")[0] and "(" in line[max(0, end - _LONGEST_ASIDE) : end]
    return in_brackets or ahead.startswith(" > ") or line.endswith((" .", " .."), 0, end)
