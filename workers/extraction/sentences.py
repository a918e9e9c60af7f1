"""Splitting a cleaned message into sentences."""

import re

_FENCED = re.compile(r"(```.*?```)", re.DOTALL)
# Mail programs wrap near column 72, so a long line that runs on in lower case is one sentence.
_WRAPPED = re.compile(r"(?<=[^\n]{55}[\w,]) ?\n(?=[a-zçğıöşü])")
_CODE_OR_END = re.compile(r"`[^`\n]+`|(?P<end>(?<=[\w)\]\"'`”’%>])[.!?…]+[\"')”’]?\s+| [!?]+\s+)")
_NOT_AN_END = re.compile(
    r"(?:^\W*\d{1,2}|\b(?:e\.g|i\.e|eg|ie|vs|cf|mr|mrs|ms|dr|approx|incl|ver|örn|bkz|sn))$",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    """The sentences and list items of a text, with code, versions and URLs kept whole.

    A fenced block is one sentence, fences included.
    """
    found: list[str] = []
    for position, part in enumerate(_FENCED.split(text)):
        if position % 2:
            found.append(part)
        else:
            for line in _WRAPPED.sub(" ", part).splitlines():
                found.extend(_split_line(line.strip()))
    return [sentence for sentence in found if sentence]


def _split_line(line: str) -> list[str]:
    found, start = [], 0
    for match in _CODE_OR_END.finditer(line):
        before = line[max(start, match.start() - 12) : match.start()]
        if match["end"] and not (match["end"][0] == "." and _NOT_AN_END.search(before)):
            found.append(line[start : match.end()].rstrip())
            start = match.end()
    return [*found, line[start:]]
