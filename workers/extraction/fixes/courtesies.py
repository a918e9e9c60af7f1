"""The greeting, name or apology that opens a sentence."""

import re
from collections.abc import Container

_NAMES = r"(?: @?(?:[A-ZÇĞİÖŞÜ][\w.]{0,40}|(?=\w{1,40}\d)\w{2,40}+)){0,2}"
_GREETING = re.compile(
    rf"^(?i:hi|hello|hey|dear|good (?:morning|afternoon|evening)|merhaba(?:lar)?|selam|sayın)"
    rf"(?i: (?:there|all|team|support|everyone|folks|guys))?(?:{_NAMES} ?[,!:.–—-]+)? +"
)
_COURTESY = re.compile(
    r"^(?:thanks|thank you|sorry|apologies)\b[^,.`]{0,50}(?:,| [–—-]) +(?:but |and )?",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    rf"^(?:(?i:this is|my name is|i'm|i am|it's|ben)(?= [A-ZÇĞİÖŞÜ]){_NAMES}|[A-Z]\w+ here)"
    rf"(?: (?:from|at|with){_NAMES})?(?:[,:]| and| [–—-]) +"
)
_ADDRESS = re.compile(
    r"^(?:@\w+[,:]?|(?:(?:Mrs?|Ms|Mx|Dr)\.? [\w'-]+|\w+ (?:Hanım|Bey)|(?P<name>\w+))(?:,| [–—-])) +"
)
_WORDS_OF_A_CLAUSE = 4


def without_courtesies(text: str, names: Container[str]) -> str:
    """`names` holds the words by which the reader may be addressed."""
    rest = _INTRODUCTION.sub("", _COURTESY.sub("", _GREETING.sub("", text)))
    address = _ADDRESS.match(rest)
    if address and (not address["name"] or address["name"] in names):
        return rest[address.end() :]
    return rest


def after_greeting(text: str) -> str:
    """A rare name in a greeting would outweigh what the rest of the sentence does."""
    rest = _GREETING.sub("", text)
    return rest if len(rest.split()) >= _WORDS_OF_A_CLAUSE else text
