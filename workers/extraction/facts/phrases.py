"""Reads noun phrases without a tagger: a phrase runs until a function word or a verb."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from anonymization.words.lexicon import read_terms
from workers.extraction.facts.words import (
    AUXILIARIES,
    DAYS_AND_MONTHS,
    DETERMINERS,
    FUNCTION_WORDS,
    IRREGULAR_PAST,
    NUMBER,
    either,
    pattern,
    words,
)

_LONGEST_PHRASE = 6
_TRAILING = words("current default installation install one option regardless set setup version")
_COMMON_VERBS = words("crashes fails gets gives keeps runs says seems shows stops uses works")
_OPENING = pattern(
    rf"\s*(?:(?:just|only|mostly|mainly|also|now|still|about|around) )?"
    rf"(?:(?P<determiner>{either(DETERMINERS)}) )?(?P<second>(?:second|third|spare) )?"
    r"(?:(?:brand.new|(?-i:new)|newest|latest|current|own|version of|version(?= [a-z])) )*"
)
_WORD = re.compile(r" ?(\.?\w(?:[\w+#]|[.&'-](?=\w)|,(?=\d{3}\b)){0,40})(?![\w@]|://)")
_NEXT_ITEM = pattern(
    r" ?(?:(?P<listed>,? ?(?:and|plus|as well as) "
    r"|[,&+/;](?! ?(?:hosted|running|deployed|on|with) ) ?)"
    r"|(?<= )(?=[A-Z]\w* ?\d)|,? ?(?:(?:all|both|hosted|running|deployed) )?"
    r"(?:with|on|via|under|running|using|behind|alongside|through) )"
)
_PURPOSE = pattern(r" (?:for|as)(?= )")
_SETTING = pattern(r" (?:in|at) (?:the |our |my )?[a-z]+(?=,| and | with )")
_VERB_FOLLOWS = pattern(rf" (?:\w+ly |still |just |now )?{either(AUXILIARIES | IRREGULAR_PAST)}")
_VERB_ENDING = re.compile(r"[a-z]{2,}(?:[^e]ed|ly|[^sui]s)|[a-z]{2,}ing")


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    determiner: str
    rest: str
    """The text after it."""
    second: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def head(self) -> str:
        return self.words[-1].lower()

    @property
    def with_article(self) -> str:
        if self.determiner not in ("a", "an"):
            return self.text
        # The article may have been that of a dropped word, as in "a new iPad".
        return f"{'an' if self.text[0] in 'aeioAIO' else self.determiner} {self.text}"

    @property
    def is_named(self) -> bool:
        return self.has_version or any(map(is_name, self.words))

    @property
    def has_version(self) -> bool:
        return not self.is_counted and bool(re.search(r"[^\W\d].*\d", self.text))

    @property
    def is_product(self) -> bool:
        """A name and version that can't be "Step 2" or "Friday 8", even with no verb before it."""
        if len(self.words) < 2 or not self.has_version or not self.text[0].isalpha():
            return False
        is_model = re.search(r" (?:\d+\.\d|[A-Z][A-Z-]*\d)", self.text)
        is_known = len(self.words) > 2 and is_known_product(self.words[1])
        opening = self.words[0]
        return is_known_product(opening) or (
            bool(is_known or is_model)
            and not opening.islower()
            and not opening.endswith(("ed", "ing"))
        )

    @property
    def is_counted(self) -> bool:
        return len(self.words) > 1 and bool(re.fullmatch(NUMBER, self.words[0].lower()))

    @property
    def is_bare_version(self) -> bool:
        return bool(
            re.fullmatch(r"(?i)(?:version |v)?\d+(?:\.\w[\w.-]*)?(?: ?esr| lts)?", self.text)
        )


@dataclass(frozen=True)
class Item:
    phrase: Phrase
    purpose: str
    """Such as " for billing", or empty."""
    listed: bool
    """The verb's own object, where "on Debian" only goes with one."""


def read_phrase(text: str, *, before_verb: bool = False) -> Phrase | None:
    """The noun phrase that the text starts with."""
    opening = _OPENING.match(text)
    assert opening  # Every part of the pattern is optional.
    found: list[str] = []
    end = opening.end()
    while len(found) < _LONGEST_PHRASE and (match := _WORD.match(text, end)):
        if _ends_phrase(match[1], found, text[match.end() : match.end() + 30], before_verb):
            break
        found.append(match[1])
        end = match.end()
    while len(found) > 1 and found[-1] in _TRAILING:
        found.pop()
    if not found or any(word.endswith("'s") for word in found):
        return None
    determiner = (opening["determiner"] or "").lower()
    second = bool(opening["second"]) or determiner == "another"
    return Phrase(tuple(found), determiner, text[end:], second)


def read_list(text: str) -> Iterator[Item]:
    """Each thing in "Django 4 on Postgres, Stripe for billing and a Pixel 8"."""
    phrase, listed = read_phrase(text), True
    while phrase:
        purpose, rest = _read_purpose(phrase.rest)
        yield Item(phrase, purpose, listed)
        if setting := _SETTING.match(rest):
            rest = rest[setting.end() :]
        joint = _NEXT_ITEM.match(rest)
        if not joint:
            return
        listed = listed and bool(joint["listed"])
        phrase = _read_next(rest[joint.end() :], listed, may_be_clause=bool(joint["listed"]))


def _read_next(text: str, listed: bool, *, may_be_clause: bool) -> Phrase | None:
    """None where "and" starts a new clause, as in "and Outlook crashes"."""
    phrase = read_phrase(text, before_verb=may_be_clause)
    if not phrase:
        return None
    following = _WORD.match(phrase.rest)
    goes_on = following and following[1].lower() not in FUNCTION_WORDS
    if may_be_clause and (goes_on or _VERB_FOLLOWS.match(phrase.rest)):
        return None
    if phrase.determiner == "the" and phrase.text.islower():
        return None
    is_whole = phrase.determiner in ("a", "an") or (len(phrase.words) == 1 and not following)
    return phrase if phrase.is_named or (listed and is_whole) else None


def _read_purpose(text: str) -> tuple[str, str]:
    joint = _PURPOSE.match(text)
    purpose = read_phrase(text[joint.end() :]) if joint else None
    if not joint or not purpose:
        return "", text
    is_period = re.search(r"\b(?:day|week|month|year|while|long|age)s?\b", purpose.text)
    if is_period or purpose.rest.startswith(" of "):
        return "", purpose.rest
    return f"{joint[0]} {purpose.with_article}", purpose.rest


def _ends_phrase(word: str, before: list[str], after: str, before_verb: bool) -> bool:
    if word.lower() in FUNCTION_WORDS or word.lower() in DAYS_AND_MONTHS:
        return word not in ("US", "IT")
    if len(before) > 1 and re.search(r"\d\.\d", before[-1]):
        # A full version closes a name, so that "Firefox 128.1 Windows 11" is two.
        return word.lower() not in ("lts", "esr", "beta", "pro")
    if not before or not word.islower():
        return False
    if not _VERB_ENDING.fullmatch(word) or is_known_product(word):
        return False
    following = _WORD.match(after)
    if word.endswith(("ing", "ings")):
        # "washing machine" and "savings account", against "Windows running on".
        return word in ("running", "using") or (
            any(map(is_name, before)) and (not following or following[1] in FUNCTION_WORDS)
        )
    return before_verb or not word.endswith("s") or word in _COMMON_VERBS


def is_name(word: str) -> bool:
    return word != word.lower() or is_known_product(word)


def is_known_product(word: str) -> bool:
    return word.lower() in _products()


@cache
def _products() -> frozenset[str]:
    return read_terms("products")
