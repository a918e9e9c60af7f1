"""Which words are ordinary English or Turkish, which are software, and which are names."""

import gzip
from functools import cache, lru_cache
from math import log10
from string import ascii_lowercase

import regex
import wordfreq

from anonymization.spelling import TURKISH_ENDING
from anonymization.words.network import DATA
from anonymization.words.people import listed_names, world_names

_ENDINGS = regex.compile(
    rf"(?:{TURKISH_ENDING}|[iu]?yor|m[ae]k?|y?[ae]bil|y?[ae]c[ae][kg]|[dt][iu][gk]|[iu]l|[aeiu]r"
    r"|l[iu][kg]|y?[iu]p|y?ken|y?[iu]nc[ae]|y?[ae]r[ae]k|y?[ae]m[aeiu]|[kzt]){1,6}"
)
_CLEAR_ENDINGS = regex.compile(rf"(?:l[ae]r|d[ae]n|[iu]m[iu]z){TURKISH_ENDING}{{0,3}}")
# A Turkish stem's last consonant softens before a vowel: önbellek, önbelleği.
_HARDENED = {"g": "k", "b": "p", "d": "t"}
_PREFIXES = ("", "un", "re", "de", "pre", "non", "sub", "mis", "lib", "js", "py")
_SUFFIXES = ("", "s", "ed", "ing", "er", "ers", "able", "ize", "ness", "ly", "js", "db", "ctl")
_BRITISH = regex.compile(r"(?<=\w{4})is(?=(?:e[drs]?|ing|ations?)$)")
_LONGEST_WORD = 30


@cache
def read_terms(name: str) -> frozenset[str]:
    lines = (DATA / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(term for line in lines if not line.startswith("#") for term in line.split())


def _read_lines(name: str) -> list[str]:
    return gzip.decompress((DATA / f"{name}.txt.gz").read_bytes()).decode().splitlines()


def _read_biases(name: str) -> dict[str, int]:
    return {word: int(bias) for word, bias in map(str.split, _read_lines(name))}


class Lexicon:
    """Every word is given folded. A bias above 0 means it is usually written with a capital."""

    def __init__(self) -> None:
        self.english = _read_biases("english")
        self.turkish = _read_biases("turkish")
        self.products = read_terms("products")
        self.brands = read_terms("brands")
        self.namesakes = read_terms("namesakes")
        self.software = frozenset(_read_lines("software")) | self.products
        self.foreign = frozenset(_read_lines("foreign"))
        self.english_names = listed_names(["en_US", "en_GB"]) | read_terms("nicknames")
        turkish_first_names = read_terms("turkish_first_names")
        self.turkish_names = (
            listed_names(["tr_TR"]) | turkish_first_names | read_terms("turkish_last_names")
        )
        self.home_names = self.english_names | self.turkish_names
        self.first_names = (
            listed_names(["en_US", "en_GB", "tr_TR"], ["first"])
            | turkish_first_names
            | read_terms("nicknames")
        )
        self.names = world_names() | self.home_names
        self._frequencies = {code: wordfreq.get_frequency_dict(code) for code in ("en", "tr")}
        self.is_mistyped_product = lru_cache(maxsize=20_000)(self._is_mistyped_product)
        self.is_typo = lru_cache(maxsize=20_000)(self._is_typo)

    def zipf(self, word: str, language: str) -> float:
        """How common a word is as written, from 0 (never seen) to 8 ("the")."""
        lower = word.replace("İ", "i").lower()
        return log10(self._frequencies[language].get(lower, 1e-9)) + 9

    def is_ordinary(self, word: str) -> bool:
        return word in self.english or word in self.turkish

    def is_common(self, word: str) -> bool:
        """Whether the word is everyday language or a product, so that it points to nobody."""
        everyday = max(self.zipf(word, "en"), self.zipf(word, "tr")) >= 3.5
        bias = min(self.english.get(word, 9), self.turkish.get(word, 9))
        return word in self.products or (everyday and bias <= 1)

    def is_known(self, word: str) -> bool:
        return word in self.english or word in self.software

    def explains(self, word: str) -> bool:
        """Whether some reading other than a name or a handle fits the word."""
        return (
            self.is_known(word)
            or word in self.turkish
            or self.is_inflected_turkish(word)
            or self.is_derived(word)
            or self.is_compound(word)
            or self.is_typo(word)
        )

    def is_inflected_turkish(self, word: str) -> bool:
        return any(
            {word[:cut], word[: cut - 1] + _HARDENED.get(word[cut - 1], "?")} & self.turkish.keys()
            and _ENDINGS.fullmatch(word, cut)
            for cut in range(4, min(len(word), _LONGEST_WORD))
        ) or self._is_borrowed(word)

    def _is_borrowed(self, word: str) -> bool:
        """Whether an English term has taken Turkish endings, as in `podları`."""
        return any(
            self.is_known(word[:cut])
            and word[:cut] not in self.names
            and _CLEAR_ENDINGS.fullmatch(word, cut)
            for cut in range(3, min(len(word), _LONGEST_WORD))
        )

    def is_derived(self, word: str) -> bool:
        """Whether a known word has gained an affix, as in `unticked` or `libfoo`."""
        stems = {
            word.removeprefix(head).removesuffix(tail) for head in _PREFIXES for tail in _SUFFIXES
        }
        stems |= {f"{stem}e" for stem in stems - {word}}
        return any(
            len(stem) > 3 and stem not in self.names and self.is_known(stem) for stem in stems
        )

    def is_coined_verb(self, word: str) -> bool:
        """Whether an everyday word is undone, redone or spelt the British way, as in `untick`."""
        if word in self.names:
            return False
        american = _BRITISH.sub("iz", word)
        stem = american[2:] if american.startswith(("re", "un")) else ""
        is_everyday = len(stem) > 2 and self.english.get(stem, 4) <= 1 and self.zipf(stem, "en") > 2
        return is_everyday or (american != word and self.zipf(american, "en") > 1)

    def _is_mistyped_product(self, word: str) -> bool:
        return len(word) > 6 and word not in self.names and bool(_near(word) & self.products)

    def is_compound(self, word: str) -> bool:
        """Whether two known words were run together, as in `listview`."""
        return any(
            self.is_known(word[:cut]) and self.is_known(word[cut:])
            for cut in range(3, min(len(word) - 2, _LONGEST_WORD))
        )

    def _is_typo(self, word: str) -> bool:
        near = _near(word)
        known = (near & self.english.keys()) | (near & self.turkish.keys()) | (near & self.products)
        return any(self.is_common(other) and other not in self.names for other in known)


def _near(word: str) -> set[str]:
    """The spellings one slip away. People rarely slip on the first letter."""
    near: set[str] = set()
    if 4 < len(word) < _LONGEST_WORD:
        for cut in range(1, len(word) + 1):
            head, tail = word[:cut], word[cut:]
            near |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
            near |= {
                head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])
            }
    return near - {word}


@cache
def lexicon() -> Lexicon:
    """The process's one copy."""
    return Lexicon()
