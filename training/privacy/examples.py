"""Labelled texts for fitting the name model."""

import errno
import gettext
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from faker import Faker

from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon, read_terms
from benchmarks.privacy_sets import SETS, fitting_part, read_set
from training.privacy.likeness import is_held_back
from workers.cleaning.markup import html_to_text

_FORUM_THREADS = 400
_ADDRESSED = re.compile(
    r"(?:\b(?i:hi|hello|dear|thanks|thank you|regards|cheers),?\s+|\n)"
    r"([A-Z][a-z]{2,}(?: [A-Z][a-z]+)?)"
    r"(?:[.!,]?\s*\Z| said\b)|\b(?i:hi|hello|dear|thanks|thank you),? ([A-Z][a-z]{2,})[,.!\n]"
)


@dataclass(frozen=True)
class Example:
    """Words in `names` are people, words in `unlabelled` may be, and the others aren't."""

    text: str
    names: frozenset[str] = frozenset()
    unlabelled: frozenset[str] = frozenset()
    weight: float = 1.0


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", re.sub(r"(?<=\w\w)'\w+", "", fold(text))))


def public_sets(data: Path) -> Iterator[Example]:
    """Places and companies have no label in these sets, and masking them does no harm."""
    for name in SETS[1:]:
        for case in fitting_part(read_set(data, name)):
            names = words_of(" ".join(value for kind, value in case.remove if kind == "PERSON"))
            other = words_of(" ".join(value for _, value in case.remove)) - names
            if case.remove:
                capitalized = words_of(
                    " ".join(re.findall(r"(?<=\s)[^\W\da-zçğıöşü]\w+", case.text))
                )
                strange = {word for word in words_of(case.text) if not lexicon().is_ordinary(word)}
                other |= (capitalized | strange) - names
            yield Example(case.text, names, other, weight=2)


def forum(data: Path) -> Iterator[Example]:
    """Labelled by rule: who is greeted or signs is a person, and listed names elsewhere may be."""
    known = lexicon()
    for line in (data / "forum/tickets.jsonl").read_text("utf-8").split("\n")[:_FORUM_THREADS]:
        texts = [
            html_to_text(message["text"])[:1500] for message in json.loads(line)["messages"][:4]
        ]
        addressed = words_of(
            " ".join("".join(m) for text in texts for m in _ADDRESSED.findall(text))
        )
        addressed -= known.products
        names = {word for word in addressed & known.names if not known.is_common(word)}
        for text in texts:
            listed = (words_of(text) & known.names) - known.namesakes - known.products
            possible = {word for word in listed if known.english.get(word, 4) > 2}
            yield Example(text, frozenset(names), frozenset((possible | addressed) - names))


def interface_texts(locales: Path) -> dict[str, list[str]]:
    """The English and Turkish messages of the programs installed here."""
    pairs: list[tuple[str, str]] = []
    for path in sorted(locales.glob("tr/LC_MESSAGES/*.mo")):
        if not path.name.startswith(("iso", "xkeyboard")):
            with path.open("rb") as file:
                pairs += vars(gettext.GNUTranslations(file))["_catalog"].items()
    plain = [pair for pair in pairs if re.fullmatch(r"[A-Z][\w ,.']{3,90}", str(pair[0]))]
    return {"en": [english for english, _ in plain], "tr": [turkish for _, turkish in plain]}


class Inventor:
    """Fills the templates with generated people and real software."""

    def __init__(self, interface: dict[str, list[str]]) -> None:
        known = lexicon()
        self._chance = random.Random(0)
        Faker.seed(0)
        self._fakers = {"en": Faker("en_US", use_weighting=False), "tr": Faker("tr_TR")}
        self._interface = interface
        self._common = Faker("en_US")
        self._foreign = sorted(
            name for name in known.names if name.isascii() and is_held_back(name)
        )
        self._wordlike = sorted(known.home_names & (known.namesakes | known.english.keys()))
        self._turkish_words = sorted(known.home_names & known.turkish.keys())
        self._things = {
            "tool": sorted(known.products),
            "namesake": sorted(known.namesakes),
            "oddity": sorted(filter(is_held_back, known.software)),
            "code": [
                *errno.errorcode.values(),
                *(name.upper() for name in sorted(filter(is_held_back, known.software))[::40]),
            ],
            "menu": [text for text in interface["en"] if len(text.split()) < 3],
            "menü": [text for text in interface["tr"] if len(text.split()) < 3],
        }

    def examples(self, rounds: int) -> Iterator[Example]:
        lines = Path(__file__).with_name("templates.txt").read_text("utf-8").splitlines()[2:]
        for template in lines * rounds:
            yield self._fill(template.replace("\\n", "\n"))
        for texts in self._interface.values():
            yield from map(Example, self._chance.sample(texts, 800))

    def _fill(self, template: str) -> Example:
        language = "en" if template.isascii() and "erhaba" not in template else "tr"
        people = []

        def value(slot: re.Match[str]) -> str:
            if slot[1] in self._things:
                thing = self._chance.choice(self._things[slot[1]])
                return thing.title() if self._chance.random() < 0.8 and slot[1] != "code" else thing
            people.append(self._person(slot[1], language))
            return people[-1]

        text = re.sub(r"\{(\w+)\}", value, template)
        if self._chance.random() < (0.25 if language == "en" else 0.4):
            text = text.replace("İ", "i").lower()
        return Example(text, words_of(" ".join(people)))

    def _person(self, slot: str, language: str) -> str:
        if slot == "who":
            slot = self._chance.choice(["full", "full", "first", "first", "last"])
        kinds = ["first", "last"] if slot == "full" else [slot]
        name = " ".join(self._name(kind, language) for kind in kinds)
        return name.upper() if self._chance.random() < 0.06 else name

    def _name(self, kind: str, language: str) -> str:
        draw, pick = self._chance.random(), self._chance.choice
        if draw < 0.2:
            return pick(self._foreign).title()
        if draw < 0.35:
            # No list holds every name.
            return (pick(self._foreign)[:4] + pick(self._foreign)[-4:]).title()
        if draw < 0.5:
            return pick(self._wordlike if language == "en" else self._turkish_words).title()
        if language == "tr" and draw < 0.9:
            return pick(sorted(read_terms(f"turkish_{kind}_names"))).title()
        if kind == "first" and draw > 0.92:
            return pick(sorted(read_terms("nicknames"))).title()
        faker = self._common if language == "en" and draw < 0.7 else self._fakers[language]
        return str(getattr(faker, f"{kind}_name")())
