"""Find people's names. The NER model reads only the sentences that cheaper evidence leaves open."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from anonymization.findings import Finding, Stretches
from anonymization.patterns.shape import Shape
from anonymization.spelling import TURKISH_ENDING, fold
from anonymization.words.evidence import Evidence
from anonymization.words.lexicon import lexicon
from anonymization.words.likeness import Likeness
from anonymization.words.network import network
from anonymization.words.products import names_a_product
from anonymization.words.reading import sentences
from anonymization.words.tagger import Tags

_SURELY_NOT, _SURELY = 0.02, 0.97


def _is_one_name(folded: str) -> bool:
    """Whether an apostrophe or hyphen lies inside a name, unlike in We've, Re-add or Ali'nin."""
    head, tail = regex.split("['-]", folded)
    is_ending = regex.fullmatch(rf"ll|ve|re|{TURKISH_ENDING}{{1,3}}", tail) and len(head) > 2
    is_compound = all(map(lexicon().is_common, (head, tail)))
    return not (is_ending or is_compound or head in ("i", "e"))


# A Turkish ending echoes the name's last vowel, and particles belong to the names around them.
REST_OF_A_NAME = (
    Shape("PERSON", r"<PERSON>(?P<value>'(?!(?:s|d|ll|ve|re|m)\b)\p{Ll}{1,12})\b"),
    Shape(
        "PERSON",
        r"<PERSON> (?P<value>(?:(?:v[ao]n|de[lnr]?|d[aio]s?|l[ae]|bin|ibn|[ae]l) ){1,2})"
        r"(?=<PERSON>)",
    ),
    # <PERSON>-woo <PERSON>
    Shape("PERSON", r"<PERSON>(?P<value>-\p{L}{2,12}) <PERSON>"),
    # <PERSON> o'neill, Ka'imi <PERSON>, Ji-woo <PERSON>
    Shape("PERSON", r"<PERSON> (?P<value>(?i:[od]'(?!clock)|[ae]l-)\p{L}{3,30})\b"),
    Shape(
        "PERSON",
        r"\b(?P<value>\p{Lu}\p{Ll}{0,4}['-]\p{L}{2,12}) <PERSON>",
        lambda value: _is_one_name(fold(value)),
    ),
    # SURNAME/GIVEN MR, as airlines write it
    Shape(
        "PERSON",
        r"\b(?P<value>\p{Lu}{2,30}/\p{Lu}{2,30}(?: \p{Lu}{2,30})? (?:MRS?|MS|MISS|MSTR|DR))\b"
        r"|\b(?i:passenger|pax|yolcu|name):? (?P<value>\p{Lu}{2,30}/\p{Lu}{2,30})\b",
        lambda value: fold(value).partition("/")[0] not in lexicon().products,
    ),
)

Tag = Callable[[str, tuple[int, ...]], list[Tags]]


@dataclass(frozen=True)
class NameFinder:
    likeness: Callable[[str], Likeness]
    tag: Tag

    def find(self, text: str, sheltered: Stretches) -> Iterator[Finding]:
        evidence = Evidence(text, self.likeness)
        words = evidence.words
        for sentence in sentences(words):
            candidates = [
                at
                for at in filter(evidence.may_be_a_name, sentence)
                if not sheltered.covers(words[at].start, words[at].end)
                and not names_a_product(words, at)
            ]
            chances = [_chance(evidence, at, None) for at in candidates]
            if any(_SURELY_NOT < chance < _SURELY for chance in chances):
                tags = tag_sentence(evidence, sentence, self.tag)
                chances = [_chance(evidence, at, tags[at]) for at in candidates]
            for at, chance in zip(candidates, chances, strict=True):
                if chance > _enough(evidence, at):
                    yield Finding("PERSON", words[at].start, words[at].end)


def _enough(evidence: Evidence, at: int) -> float:
    """The chance above which a word is masked. A missed name costs more than a masked word."""
    word, known = evidence.words[at], lexicon()
    listed, in_turkish = word.folded in known.names, evidence.is_turkish(at)
    in_english = (
        not in_turkish and word.folded in known.english and evidence.likeness(at).name < 0.5
    )
    if not listed and evidence.is_foreign(at):
        return 0.7
    if not listed and in_english:
        return 0.45
    if word.folded in known.namesakes or (in_english and word.folded not in known.first_names):
        return 0.4
    if in_turkish and known.is_common(word.folded) and word.folded not in known.turkish_names:
        return 0.4
    # Turkish capitalizes little but names, and the NER model knows it less well.
    is_proper = word.text.istitle() and word.folded not in known.software
    return 0.04 if is_proper and in_turkish else 0.15


def _chance(evidence: Evidence, at: int, tags: Tags | None) -> float:
    """The fitted model's opinion, except where plain evidence leaves no room for one."""
    if evidence.completes_a_name(at):
        return 1
    logit = float(network("names").logits(evidence.features(at, tags))[0])
    chance = (1 + math.tanh(logit / 2)) / 2
    if not evidence.is_strange_proper_noun(at):
        return chance
    return max(chance, tags.person - 0.65 if tags else 2 * _SURELY_NOT)


def tag_sentence(evidence: Evidence, sentence: range, tag: Tag) -> dict[int, Tags]:
    text, starts = "", []
    for at in sentence:
        text += evidence.words[at].gap[-3:] if text else ""
        starts.append(len(text))
        text += evidence.spelled_for_tagging(at)
    return dict(zip(sentence, tag(text + " .", tuple(starts)), strict=True))
