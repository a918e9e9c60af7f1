"""Mask the people, companies and ids that the ticket itself names."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

import regex

from anonymization.findings import Finding
from anonymization.identity import Identity
from anonymization.patterns.hosts import Hosts, registered_domain
from anonymization.patterns.organizations import LEGAL_FORM
from anonymization.patterns.shape import is_one_of
from anonymization.rules import Rules
from anonymization.spelling import TURKISH_ENDING, fold, parts
from anonymization.words import cues
from anonymization.words.lexicon import lexicon

_MOST_ECHOES = 200
_LETTERS = regex.compile(r"\p{L}+")
_ENDINGS = rf"(?:s|{TURKISH_ENDING}{{1,3}})"
_INFLECTED = regex.compile(_ENDINGS)
_CALLED_AN_ID = r"(?:customer|account|user|client|musteri)\W{0,2}(?:id|no)?\W{1,3}"
_SEPARATOR = r"[\s._,'&-]{0,3}"
_STARTS_SENTENCE = regex.compile(r"(?<=(?:^|[\n.!?:>\"(*-])\s{0,8})")
_WORD_BEFORE = regex.compile(r"(?r)(\w{1,20})[,:]?\s{1,3}")
_WORD_AFTER = regex.compile(r" (\w{1,20})")

_is_role = is_one_of(
    rf"""{LEGAL_FORM} support team agent admin administrator customer client user bot system service
    services help helpdesk desk info sales billing contact office staff anonymous unknown guest
    assistant operator moderator noreply reply mail email test it the of and mr mrs ms dr co company
    destek ekibi musteri hizmetleri temsilci(?:si)? yonetici"""
)


class Known:
    """Names that are also everyday words ("Will", "Mark") go unless they are used as such."""

    def __init__(self, identity: Identity, rules: Rules) -> None:
        self._kept = {fold(term) for term in rules.keep_terms} - lexicon().names
        self._words: dict[str, str] = {}
        self._phrases: dict[str, str] = {}
        for email in identity.emails:
            mailbox, _, domain = email.rpartition("@")
            self._learn("USER", mailbox.partition("+")[0])
            if domain and not Hosts(rules.public_domains).is_public(fold(domain)):
                self._learn("ORGANIZATION", registered_domain(domain).partition(".")[0])
        for organization in identity.organizations:
            self._learn("ORGANIZATION", organization)
        for name in identity.names:
            self._learn("PERSON", name.partition("@")[0] or name)
        for value in identity.ids:
            self._learn_id(fold(value.strip()))

    def __call__(self, text: str) -> Iterator[Finding]:
        folded = fold(text)
        for pattern, kind in self._phrases.items():
            for match in regex.finditer(pattern, folded):
                yield Finding(kind, *match.span())
        if self._words:
            for run in _LETTERS.finditer(text):
                yield from self._find_in_run(text, run)

    def _learn(self, kind: str, value: str) -> None:
        value = unicodedata.normalize("NFC", value)
        pieces = regex.findall(r"\p{L}+|\d+", fold(value))
        words = [piece for piece in pieces if piece.isalpha() and not _is_role(piece)]
        if fold(value) in self._kept:
            return
        if len(pieces) > 1 and (words or any(map(str.isdecimal, pieces))):
            self._phrases[_whole(_SEPARATOR.join(pieces) + f"{_ENDINGS}?")] = kind
        if len(pieces) > len(words) > 1:
            self._phrases[_whole(_SEPARATOR.join(words))] = kind
        if kind == "PERSON" and len(words) > 1:
            first, last = words[0], words[-1]
            for handle in (first[0] + last, first + last[0], last + first[0], last + first):
                if len(handle) > 3 and not lexicon().is_known(handle):
                    self._words.setdefault(handle, "USER")
        words += [fold(part[0]) for part in parts(value) if fold(part[0]) in lexicon().home_names]
        for word in words:
            if self._identifies(word, kind, alone=len(words) == 1):
                self._words[word] = kind

    def _identifies(self, word: str, kind: str, *, alone: bool) -> bool:
        """One word of "Blue Ocean Logistics" or "linux_fan" points to nobody."""
        known = lexicon()
        if word in self._kept or len(word) < 2:
            return False
        if kind != "ORGANIZATION" and word in known.names:
            return len(word) > 2 or kind == "PERSON"
        if word in known.products:
            return alone and kind == "ORGANIZATION"
        return len(word) > 2 and (not known.is_common(word) or (alone and kind != "USER"))

    def _learn_id(self, value: str) -> None:
        pattern = regex.escape(value)
        if value.isdecimal() and (len(value) < 5 or int(value) % 1000 == 0 or value == "65535"):
            # Alone, "17" is as likely a version or a count.
            self._phrases[rf"{_CALLED_AN_ID}\K{pattern}\b"] = "ID"
        elif len(value) > 2 and not (lexicon().is_common(value) or _is_role(value)):
            self._phrases[_whole(pattern)] = "ID"

    def _find_in_run(self, text: str, run: regex.Match[str]) -> Iterator[Finding]:
        word = fold(run[0])
        if kind := self._words.get(word):
            if not _is_used_as_a_word(text, run):
                yield Finding(kind, *run.span())
        elif kind := self._kind_within(word, run[0]):
            yield Finding(kind, *run.span())

    def _kind_within(self, word: str, written: str) -> str | None:
        """Find a name that carries an ending (Ayşeye) or sits in an identifier (northwindprod)."""
        known = lexicon()
        if known.is_known(word) or (
            word in known.turkish and written.islower() and known.is_common(word)
        ):
            return None
        pieces = [fold(part[0]) for part in parts(written)]
        for name, kind in self._words.items():
            if name not in word:
                continue
            inflected = word.startswith(name) and _INFLECTED.fullmatch(word, len(name))
            if known.is_common(name):
                if inflected and written.istitle() and name in known.names and len(name) > 2:
                    return kind
            elif inflected or name in pieces or (len(name) > 4 and not known.is_ordinary(word)):
                return kind
        return None


def given_away(masked: Iterable[tuple[str, str]]) -> Identity:
    """The rare words of masked (type, value) pairs: a domain in an address names the company."""
    known = lexicon()
    rare: dict[str, list[str]] = defaultdict(list)
    for kind, value in masked:
        for word in _LETTERS.findall(fold(value)):
            plain = known.is_known(word) or word in known.turkish or word in known.foreign
            if 3 < len(word) < 30 and not plain and word not in known.namesakes:
                rare[kind].append(word)
    names = dict.fromkeys(rare["PERSON"] + rare["USER"])
    others = dict.fromkeys(rare["EMAIL"] + rare["HOST"] + rare["ORGANIZATION"])
    return Identity(names=tuple(names)[:_MOST_ECHOES], organizations=tuple(others)[:_MOST_ECHOES])


def _whole(pattern: str) -> str:
    return rf"(?<![^\W_]){pattern}(?![^\W_])"


def _is_used_as_a_word(text: str, run: regex.Match[str]) -> bool:
    word, known = fold(run[0]), lexicon()
    if not known.is_common(word):
        return False
    before_match = _WORD_BEFORE.match(text, max(run.start() - 30, 0), run.start())
    after_match = _WORD_AFTER.match(text, run.end())
    before = fold(before_match[1]) if before_match else ""
    after = fold(after_match[1]) if after_match else ""
    if before in cues.TITLES or after in cues.HONORIFICS:
        return False
    if after in cues.AFTER_A_VERB and (
        run[0].islower() or _STARTS_SENTENCE.match(text, run.start())
    ):
        return before not in cues.GREETINGS
    if run[0].istitle() or before in cues.GREETINGS | cues.THANKS:
        return (
            word not in known.names
            and bool(_STARTS_SENTENCE.match(text, run.start()))
            and bool(after)
        )
    is_function_word = max(known.zipf(word, "en"), known.zipf(word, "tr")) > 5.7
    return is_function_word or before in cues.BEFORE_A_WORD or word not in known.names
