"""Dropping what a message quotes from earlier mail or posts, and keeping replies in between."""

import re
from collections.abc import Iterator
from itertools import groupby

from workers.cleaning.languages import HEADER_FIELD, WROTE

_LONGEST_ATTRIBUTION = 240
_ECHO_WORDS = 4
_WORD = re.compile(r"\w+")
_DATED_OR_ADDRESSED = re.compile(r"\d{4}|\d:\d\d|\d/\d|\w@\w")
_TIME_OR_ADDRESS = re.compile(r"\d[:.]\d\d|\w@\w")
_ENDS_IN_ADDRESS = re.compile(r"\d:\d\d.*<\s?\S+@\S+>(?: \S+){0,2} ?:$")
_NAMES_AUTHOR = re.compile(r"(?!(?:I|It|He|She|They|The)\b)\S+(?: \S+){0,3} (?:said|wrote):?")
_RULE = re.compile(r"[-_=]{5,}")
_HISTORY_BELOW = re.compile(
    r"-{2,} ?(?:original message|reply message|özgün ileti|orijinal mesaj|oprindelig meddelelse"
    r"|ursprüngliche nachricht) ?-{2,}|original message processed by .{1,20}"
    r"|\W{0,8}(?:please )?(?:type your )?reply above this line\W*",
    re.IGNORECASE,
)
_FORWARDED = re.compile(
    r"^\W{0,12}(?:(?:begin )?forwarded message|[iİ]letilen (?:ileti|mesaj)|message transféré"
    r"|weitergeleitete nachricht|mensaje reenviado)\W{0,12}$",
    re.IGNORECASE | re.MULTILINE,
)
_ERROR = re.compile(r"error|exception|fail|denied|hata", re.IGNORECASE)


class Said:
    """The wording of a ticket's messages so far, by which a quotation of them is known."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._phrases: set[int] = set()

    def add(self, text: str) -> None:
        self._unread.append(text)

    def includes(self, text: str) -> bool:
        while self._unread:
            self._phrases.update(_phrases(self._unread.pop()))
        known = [phrase in self._phrases for phrase in _phrases(text)]
        return 2 * sum(known) > len(known)


def drop_quotes(lines: list[str], said: Said) -> list[str]:
    blocks = [(quoted, list(block)) for quoted, block in _blocks(_above_history(lines))]
    kept: list[str] = []
    attributed = answers_inline = False
    for position, (quoted, block) in enumerate(blocks):
        if not quoted:
            own = _without_attribution(block) if position + 1 < len(blocks) else block
            attributed = attributed or len(own) < len(block)
            kept.extend(own)
            continue
        quotation = [line.lstrip("> ") for line in block]
        lead_in = _last_words(blocks[position - 1][1]) if position else ""
        goes_on = position + 1 < len(blocks) and any(blocks[position + 1][1])
        if not attributed and _is_exhibit(quotation, lead_in, goes_on and not answers_inline, said):
            kept.extend(quotation)
        else:
            kept.append("")
            # Who has answered one quotation goes on after the next, too.
            answers_inline = True
    return kept


def own_words(text: str) -> str:
    """A cleaned message without the mail that it forwards or shows, which someone else wrote."""
    lines = _FORWARDED.split(text, maxsplit=1)[0].splitlines()
    headers = (at for at in range(len(lines)) if _starts_header(lines, at))
    return "\n".join(lines[: next(headers, None)])


def _phrases(text: str) -> Iterator[int]:
    words = _WORD.findall(text.lower())
    return map(hash, zip(*(words[start:] for start in range(_ECHO_WORDS)), strict=False))


def outside_code(lines: list[str]) -> Iterator[bool]:
    """For each line, whether it is prose rather than part of a fenced block."""
    fenced = False
    for line in lines:
        is_fence = line.lstrip().startswith("```") and line.count("```") == 1
        yield not (fenced or is_fence)
        fenced ^= is_fence


def _blocks(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    marked = zip(lines, outside_code(lines), strict=True)
    for quoted, block in groupby(marked, lambda pair: pair[1] and _is_quoted(pair[0])):
        yield quoted, [line for line, _ in block]


def _is_quoted(line: str) -> bool:
    return line.startswith(">") and not line.startswith(">=")


def _is_exhibit(quotation: list[str], lead_in: str, goes_on: bool, said: Said) -> bool:
    """Writers also use quote marks to show an error, a command or a page of a manual."""
    text = "\n".join(quotation)
    if not lead_in or said.includes(text):
        return False
    if any(_starts_header(quotation, at) or _attribution(quotation, at) for at in range(3)):
        return False
    return lead_in.endswith(":") or goes_on or bool(_ERROR.search(text[:200]))


def _last_words(lines: list[str]) -> str:
    return next((line for line in reversed(lines) if line), "")


def _above_history(lines: list[str]) -> list[str]:
    """Cut where earlier mail follows with no quote marks, as Outlook leaves it."""
    has_text = False
    for at, (line, is_prose) in enumerate(zip(lines, outside_code(lines), strict=True)):
        if not line or not is_prose or _is_quoted(line):
            continue
        if _HISTORY_BELOW.fullmatch(line.strip()) and has_text:
            return lines[:at]
        if _starts_header(lines, at):
            # A header at the top, or after a colon, belongs to a mail that the writer is showing.
            if has_text and not _last_words(lines[max(0, at - 3) : at]).endswith(":"):
                return lines[:at]
        elif length := _attribution(lines, at):
            following = next(filter(None, lines[at + length : at + length + 5]), "")
            names_mail = _TIME_OR_ADDRESS.search(" ".join(lines[at : at + length]))
            if names_mail and not _is_quoted(following):
                return lines[:at]
        has_text = has_text or not (HEADER_FIELD.match(line) or _RULE.match(line))
    return lines


def _starts_header(lines: list[str], at: int) -> bool:
    fields = [line for line in lines[at : at + 4] if HEADER_FIELD.match(line)]
    if len(fields) < 3 or not HEADER_FIELD.match(lines[at]):
        return False
    follows_field = at > 0 and HEADER_FIELD.match(lines[at - 1])
    return not follows_field and any(_DATED_OR_ADDRESSED.search(field) for field in fields)


def _attribution(lines: list[str], at: int) -> int:
    """How many lines from here say who wrote the earlier mail and when. Programs wrap them."""
    for length in (1, 2, 3):
        parts = lines[at : at + length]
        if len(parts) < length or not parts[-1]:
            break
        if parts[-1].endswith((":", "：")):
            line = " ".join(parts).strip()
            if length > 1 and _attribution(lines, at + 1):
                break
            if len(line) <= _LONGEST_ATTRIBUTION and _DATED_OR_ADDRESSED.search(line):
                return length if WROTE.match(line) or _ENDS_IN_ADDRESS.search(line) else 0
    return 0


def _without_attribution(lines: list[str]) -> list[str]:
    """The lines above a quotation, less those that say whose it is."""
    end = len(lines)
    while end and not lines[end - 1]:
        end -= 1
    for at in range(max(0, end - 3), end):
        if _attribution(lines, at) == end - at:
            return lines[:at]
    return lines[: end - 1] if end and _NAMES_AUTHOR.fullmatch(lines[end - 1]) else lines
