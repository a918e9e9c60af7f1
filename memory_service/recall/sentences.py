"""Where a text can be cut without changing what it says."""

import re

from memory_service.encoder import Span

_CODE_OR_GAP = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]+`"
    r"|\b(?:e\.g|i\.e|vs|Mr|Mrs|Ms|Dr)\. |^\d{1,2}\. "
    r"|[.!?…][\"')”’]?(?P<gap>\s+)|[。！？](?P<wide>\s*)|(?P<line>\n(?![a-zçğıöşü])\s*)",
    re.DOTALL | re.MULTILINE,
)


def sentence_spans(text: str) -> list[Span]:
    """Sentences and lines, with code kept whole. A line that starts in lower case was wrapped."""
    spans, start = [], 0
    for match in _CODE_OR_GAP.finditer(text):
        if match.lastgroup:
            spans.append((start, match.start(match.lastgroup)))
            start = match.end()
    return [(start, end) for start, end in [*spans, (start, len(text))] if start < end]


def cut_before(text: str, limit: int) -> int:
    """The last end of a sentence, or else of a word, that keeps a third of `limit` characters."""
    if len(text) <= limit:
        return len(text)
    head = text[: limit + 1]
    sentence = max((end for _, end in sentence_spans(head) if end <= limit), default=0)
    for end in (sentence, head.rfind("\n"), head.rfind(" ")):
        if end > limit // 3:
            return end
    return limit


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: cut_before(text, limit)].rstrip() + " …"
