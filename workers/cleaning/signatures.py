"""Dropping signatures, legal footers and "Sent from my phone"."""

import re

from workers.cleaning.languages import SENT_FROM, SIGN_OFF
from workers.cleaning.quotes import outside_code

_LONGEST_SIGNATURE = 15
_SHORT_LINE = 80
_RULE = re.compile(r"[-_=—]{2,}")
_DASHED_NAME = re.compile(r"[-–—~/][^\W\d_]+(?: [^\W\d_]+){0,2}")
_POSTSCRIPT = re.compile(r"(?:P\.? ?S|BTW|Edit|Update)\b|Not:", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Ii]t)\b")
_THANKS = re.compile("thank|teşekkür", re.IGNORECASE)
_GATEWAY_BANNER = re.compile(r"\W*[A-Z ]{7,30}\W+This e-?mail (?:originated|came) from outside")
_FOOTER = re.compile(
    r"intended (?:solely |only )?(?:for (?:the )?use|recipient)|received this \S+ in error"
    r"|(?:e-?mail|message) has been scanned|(?:message|e-?mail)[^.]{0,60} (?:is|are) confidential"
    r"|you are receiving this|^\W*disclaimer\W*$|bu (?:e-?posta|ileti|mesaj)[^.]{0,120} gizli",
    re.IGNORECASE,
)


def drop_signature(lines: list[str]) -> list[str]:
    kept: list[str] = []
    has_text = signing = False
    for at, (line, is_prose) in enumerate(zip(lines, outside_code(lines), strict=True)):
        words = line.strip()
        if not is_prose or _POSTSCRIPT.match(words):
            signing = False
        elif has_text and (_starts_footer(lines, at) or _is_delimiter(lines, at)):
            break
        elif _is_device_note(words) or _GATEWAY_BANNER.match(words):
            continue
        elif has_text and _starts_signature(lines, at):
            signing = True
            # Thanks tell the fix finder something that the name beneath them does not.
            kept.extend([line] if _THANKS.search(words) else [])
        elif signing and _is_sentence(words):
            signing = False
        if not signing:
            kept.append(line)
        has_text = has_text or bool(words)
    while kept and (not kept[-1] or _RULE.fullmatch(kept[-1].strip())):
        kept.pop()
    return kept


def _is_device_note(line: str) -> bool:
    is_short = len(line) < _SHORT_LINE and "," not in line and len(line.split()) <= 8
    return is_short and not line.endswith(".") and bool(SENT_FROM.match(line))


def _is_delimiter(lines: list[str], at: int) -> bool:
    """Two dashes near the end, unless the writer has just announced what follows."""
    if lines[at] != "--" or len(lines) - at > (3 if lines[at - 1] else _LONGEST_SIGNATURE):
        return False
    return not lines[at - 1].endswith(":") and not any(map(_POSTSCRIPT.match, lines[at:]))


def _starts_footer(lines: list[str], at: int) -> bool:
    """A legal notice opens a paragraph and runs to the end of the mail."""
    if lines[at - 1] and not _RULE.fullmatch(lines[at - 1]):
        return False
    opening = lines[at][:400]
    return bool(_FOOTER.search(opening)) and not _FIRST_PERSON.search(opening[:60])


def _starts_signature(lines: list[str], at: int) -> bool:
    line = lines[at].strip()
    if not line or len(line) > _SHORT_LINE:
        return False
    below = [text.strip() for text in lines[at + 1 : at + 4] if text]
    if line.startswith("_" * 20):
        return len(lines) - at <= _LONGEST_SIGNATURE
    if _DASHED_NAME.fullmatch(line) and line[1].isupper() and not lines[at - 1]:
        return not below or bool(_RULE.fullmatch(below[0]))
    if not SIGN_OFF.fullmatch(line):
        return False
    return not below or bool(_RULE.fullmatch(below[0])) or _is_name(below[0])


def _is_name(line: str) -> bool:
    name = re.split(r"[,|(]", line[:_SHORT_LINE])[0].strip(" *")
    words = name.lstrip("-–—~/ ").split()
    if not 0 < len(words) <= 4 or _is_sentence(line):
        return False
    return all(word[0].isupper() and not any(map(str.isdigit, word)) for word in words)


def _is_sentence(line: str) -> bool:
    words = line.split()
    lower_case = sum(word.isalpha() and word.islower() for word in words)
    return lower_case >= 2 and (
        line.endswith((".", "?", "!", ":")) or 2 * lower_case > len(words) > 5
    )
