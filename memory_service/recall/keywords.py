"""Text as BM25 terms: stems, whole codes and versions, Turkish roots and CJK pairs."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import Stemmer

from anonymization.spelling import fold
from memory_service.encoder import Span
from memory_service.index.base import Keywords
from memory_service.recall.memo import Memo
from memory_service.recall.stop_words import ENGLISH, TURKISH

_MAX_QUERY_TERMS = 96
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.6
_USUAL_WORDS = 30
_LONGEST_WORD = 64
# Turkish stacks endings on a short root, and its first letters serve as well as a stemmer.
_ROOT_LETTERS = 4
_ROOT_MARK = "~"

# Scripts that put no spaces between words, or particles right after them.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:[._-]{_LETTER}+)*)(?:['’]{_LETTER}+)?")
_PLAIN = re.compile(rf"([A-Za-z][a-z]{{0,{_LONGEST_WORD - 1}}})[.,!?]*")
_PART = re.compile(r"\d+|[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_VERSION = re.compile(r"v?(\d+\.\d+)(?:\.\d+)*")
_TURKISH_SIGN = re.compile(
    r"[ıİğĞşŞ]|\b(?:bir|bu|icin|için|ve|ama|nasil|neden|yok|degil|merhaba|lutfen|lütfen|sonra)\b"
    r"|[iuü]yor|[ae]c[ae]k\b|m[ae]di\b|l[ae]r[iu]n?\b|[iu][mn][iu]z[aeiu]?\b"
)


def words(text: str) -> list[str]:
    """The text's terms in order, the same however they were cased, accented or inflected."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return [*chain.from_iterable(map(_remembered_terms, text.split()))]


def word_spans(text: str) -> list[Span]:
    """Where the words that carry meaning are."""
    spans: list[Span] = []
    for match in _TOKEN.finditer(text):
        if match[1]:
            spans += [(start, start + 2) for start in range(*match.span(), 2)]
        elif words(match[0]):
            spans.append(match.span(2))
    return spans


def root(word: str) -> str | None:
    """The term that a Turkish word shares with its other forms."""
    is_inflectable = len(word) >= _ROOT_LETTERS and word.isalpha()
    return word[:_ROOT_LETTERS] + _ROOT_MARK if is_inflectable else None


def _document_terms(text: str) -> Counter[str]:
    found = words(text)
    if _TURKISH_SIGN.search(text):
        found += filter(None, [root(word) for word in found])
    return Counter(found)


def document_keywords(text: str) -> Keywords:
    counts = _document_terms(text)
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / _USUAL_WORDS)
    weights = {term: n * (_SATURATION + 1) / (n + damping) for term, n in counts.items()}
    return _hashed(weights)


def _query_words(text: str) -> list[str]:
    """Distinct terms. Of a long log, those at its start and its end, where causes are named."""
    found = list(dict.fromkeys(words(text)))
    half = _MAX_QUERY_TERMS // 2
    return found if len(found) <= _MAX_QUERY_TERMS else found[:half] + found[-half:]


def query_keywords(text: str) -> Keywords:
    # A short question hides its language. Only Turkish documents hold roots, so they're harmless.
    found = _query_words(text)
    return _hashed(dict.fromkeys([*found, *filter(None, map(root, found))], 1.0))


def with_marks(keywords: Keywords, marks: Iterable[str]) -> Keywords:
    """Add terms for what a text doesn't say itself, such as its author and date."""
    weights = dict(zip(keywords.terms, keywords.weights, strict=True))
    weights |= dict.fromkeys(map(_hash, marks), 1.0)
    return Keywords(list(weights), list(weights.values()))


def _hash(term: str) -> int:
    return zlib.crc32(term.encode())


def _hashed(weights: dict[str, float]) -> Keywords:
    by_hash = {_hash(term): weight for term, weight in weights.items()}
    return Keywords(list(by_hash), list(by_hash.values()))


def _chunk_terms(chunk: str) -> tuple[str, ...]:
    if plain := _PLAIN.fullmatch(chunk):
        return tuple(_stems([plain[1].lower()]))
    found: list[str] = []
    for match in _TOKEN.finditer(chunk):
        if run := match[1]:
            found += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
        elif len(match[2]) <= _LONGEST_WORD and match[0][-3:].lower() not in ("n't", "n’t"):
            found += dict.fromkeys(_split(match[2]))
    return tuple(found)


_remembered_terms = Memo(_chunk_terms).__getitem__


def _split(token: str) -> Iterator[str]:
    whole = fold(token)
    if version := _VERSION.fullmatch(whole):
        yield from (whole.removeprefix("v"), version[1], version[1].partition(".")[0])
        return
    parts = _PART.findall(fold(_CAMEL_HUMP.sub(" ", token)))
    if len(parts) > 1:
        yield whole.replace("-", "")
    yield from _stems(parts)


def _stems(parts: list[str]) -> Iterator[str]:
    # A stemmer may not be shared between threads, and costs a microsecond to make.
    stemmer = Stemmer.Stemmer("english", 0)
    for part in parts:
        if part not in ENGLISH and part not in TURKISH and (len(part) > 1 or part.isdigit()):
            yield stemmer.stemWord(part)
