"""Split a text into sentences of words, and tell its commands from its prose."""

from dataclasses import dataclass

import regex

from anonymization.findings import PLACEHOLDER, Stretches
from anonymization.patterns.shape import any_of
from anonymization.spelling import fold

_TOKEN = regex.compile(
    rf"{PLACEHOLDER.pattern}|(?:\p{{L}}\.){{1,4}}(?= )|(?:[OD]'(?=\p{{Lu}}))?\w++"
    r"(?:(?:[.:\\/=@$]{1,3}(?!\p{Lu}\p{Ll}++(?: |$))|\.(?<=[\d_.]\w*\.))\w++){0,40}"
    r"(?P<ending>'\p{L}{1,12}+)?"
)
_PLAIN_WORD = regex.compile(
    r"(?:Ma?c|[OD]'|D[eiu]|L[ae]|Van)?\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|(?:\p{L}\.)+"
)
_SENTENCE_BREAK = regex.compile(r"\n|[.!?]\W*\s")
_LONGEST_SENTENCE = 24

_PROGRAM = any_of(
    """sudo curl wget ssh scp rsync git npm npx yarn pip3? docker kubectl helm aws gcloud az psql
    mysql terraform systemctl apt(?:-get)? brew chown chmod mkdir cd cp mv rm export python3?
    node"""
)
_COMMAND = regex.compile(
    r"(?m)```(?s:.*?)(?:```|\Z)|`[^`\n]{1,1000}`"
    rf"|^[ \t]{{0,8}}(?:\$ |PS> |{_PROGRAM} "
    r"(?=(?:\S+ ){0,3}\S*(?:--?\w|[/=])|(?:\S+ ?){1,4}$)).*"
    # In prose, a flag marks the word before it and the value after it.
    r"|(?<!\S)(?:[a-z][\w./-]{1,40} )?--?[a-z][\w-]{0,40}+(?:[ =][^\s-]\S*)?"
)

_HEADER_PART = r"[A-Z][A-Za-z\d]{0,20}+"
_HEADER = regex.compile(
    rf"(?<![\w-])(?:(?:X|Sec)(?:-{_HEADER_PART}){{1,5}}"
    rf"|(?:{_HEADER_PART}-){{1,5}}(?:(?:Key|I[dD]|Token|Signature)\b|{_HEADER_PART}(?=`? header)))"
)


@dataclass(frozen=True, slots=True)
class Word:
    """`text` is without an ending such as 's or 'nin; `gap` is what stands before it."""

    text: str
    folded: str
    start: int
    ending: str
    gap: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_placeholder(self) -> bool:
        return self.text.startswith("<")

    @property
    def is_plain(self) -> bool:
        """False for numbers, identifiers, paths and placeholders."""
        return _PLAIN_WORD.fullmatch(self.text) is not None


def read_words(text: str) -> list[Word]:
    words = []
    position = 0
    for match in _TOKEN.finditer(text):
        ending = match["ending"] or ""
        body = match[0].removesuffix(ending)
        if ending == "'t":
            body, ending = body.removesuffix("n") or body, "n't"
        gap = text[position : match.start()]
        words.append(Word(body, fold(body), match.start(), ending, gap))
        position = match.end()
    return words


def sentences(words: list[Word]) -> list[range]:
    """Ranges of positions in `words`. A long sentence is cut, to bound the NER model's work."""
    starts: list[int] = []
    for position, word in enumerate(words):
        if not starts or starts_sentence(word) or position - starts[-1] >= _LONGEST_SENTENCE:
            starts.append(position)
    return [
        range(start, end) for start, end in zip(starts, [*starts[1:], len(words)], strict=False)
    ]


def starts_sentence(word: Word) -> bool:
    return word.start == len(word.gap) or _SENTENCE_BREAK.search(word.gap[-12:]) is not None


def find_commands(text: str) -> Stretches:
    return Stretches(match.span() for match in _COMMAND.finditer(text))


def find_headers(text: str) -> Stretches:
    """Names of HTTP headers, which are capitalized and hyphenated like those of people."""
    return Stretches(match.span() for match in _HEADER.finditer(text))
