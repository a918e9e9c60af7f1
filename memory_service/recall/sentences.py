"""Where a text can be cut without changing what it says."""

import re

from memory_service.encoder import Span

# Each branch starts on its mark, which lets the search skip all other characters quickly.
_CODE_OR_GAP = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]+`"
    r"|\.(?<!\b[ei]\.[ge]\.)(?<!\b(?:vs|Mr|Ms|Dr)\.)(?<!^\d\.)[\"')”’]?(?P<stop>\s+)"
    r"|![\"')”’]?(?P<call>\s+)|\?[\"')”’]?(?P<question>\s+)"
    r"|。(?P<wide_stop>\s*)|！(?P<wide_call>\s*)|？(?P<wide_question>\s*)"
    r"|\n(?![a-zçğıöşü])\s*",
    re.DOTALL | re.MULTILINE,
)


def sentence_spans(text: str) -> list[Span]:
    """Sentences and lines, with code kept whole. A line that starts in lower case was wrapped."""
    spans, start = [], 0
    for match in _CODE_OR_GAP.finditer(text):
        if not match[0].startswith("`"):
            spans.append((start, match.start(match.lastgroup or 0)))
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
