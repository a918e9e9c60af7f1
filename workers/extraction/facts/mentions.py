"""Things named in passing: "my Pixel 8 froze", "it fails on iOS 18", "OS: Debian 12"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.plans import as_plan
from workers.extraction.facts.statement import Statement, using
from workers.extraction.facts.words import IDENTIFIERS, OTHER_PEOPLE, either, pattern

_POSSESSIVE = pattern(r"\b(?:my|our) (?!old|previous|former|last|next|future|ex\b)")
_PLATFORM = pattern(r"\b(?:on|onto|under|running) (?=(?:\S+ ){1,4}[\w-]*\d)")
_LABEL = re.compile(r"(?P<label>[A-Za-z][\w .]{1,24}): ?(?P<value>\S.{0,80})")
_PLAN_ALONE = pattern(r"(?:^|[,:;] )(\w+ (?:plan|tier))(?=[,;]|\.?$)")
_NOT_THEIRS_NOW = pattern(
    r"\b(?:said|says|not (?:use|have|own|run)|never|no longer|used to|was|were|had|sold|gave|lost"
    r"|returned|replaced|tried|he|she|they|friend|plan(?:ning)? to|thinking|considering)\b"
)
_UNREAL = pattern(
    r"\b(?:if|would|might|will|should|need|want|worked|ran|before|supported|you|your|planning"
    r"|evaluating|has|runs|uses)\b|\bnot $|\?$"
)
_SOMEONE_ELSE = pattern(rf"\b{either(OTHER_PEOPLE)}")
_SENTENCE_NOT_NAME = re.compile(r"\d [^\W\dA-Z]{4,}$")


def read_mentions(sentence: str, stated: Sequence[Statement]) -> Iterator[Statement]:
    """`stated` is what the sentence's clauses said, which is not said again."""
    known = {word for statement in stated for word in statement.text.lower().split()}
    phrases = [*_possessions(sentence), *_platforms(sentence), *_listed_alone(sentence)]
    for phrase in phrases:
        if phrase.words[0].lower() not in known:
            yield as_plan(phrase) or replace(using(phrase.text), in_passing=not phrase.is_product)
    if not _NOT_THEIRS_NOW.search(sentence) and not _UNREAL.search(sentence):
        for fragment in _PLAN_ALONE.findall(sentence):
            if (alone := read_phrase(fragment)) and (plan := as_plan(alone)):
                yield plan


def _possessions(sentence: str) -> Iterator[Phrase]:
    for _, phrase in _phrases_after(_POSSESSIVE, sentence):
        if phrase.is_product or not phrase.words[0].islower():
            yield phrase


def _platforms(sentence: str) -> Iterator[Phrase]:
    if sentence.endswith("?"):
        return
    for lead, phrase in _phrases_after(_PLATFORM, sentence):
        if phrase.is_product and not _UNREAL.search(lead) and not _SOMEONE_ELSE.search(lead):
            yield phrase
            more = read_phrase(phrase.rest[6:]) if phrase.rest.startswith(" with ") else None
            if more and more.is_product:
                yield more


def _phrases_after(opening: re.Pattern[str], sentence: str) -> Iterator[tuple[str, Phrase]]:
    """Each phrase, with the part of its clause that leads up to it."""
    for match in opening.finditer(sentence):
        phrase = read_phrase(sentence[match.end() : match.end() + 100], before_verb=True)
        lead = re.split(r"[,;]| but ", sentence[max(0, match.start() - 80) : match.start()])[-1]
        is_thing = phrase and phrase.head not in OTHER_PEOPLE | IDENTIFIERS
        if phrase and is_thing and not _NOT_THEIRS_NOW.search(lead):
            yield lead, phrase


def _listed_alone(line: str) -> list[Phrase]:
    """A line that holds nothing but products and their versions, perhaps after a label."""
    if labelled := _LABEL.fullmatch(line):
        label, line = labelled["label"], labelled["value"]
        if label.lower().split()[-1] in IDENTIFIERS | OTHER_PEOPLE:
            return []
        if line[0].isdigit():
            line = f"{re.sub('(?i) version$', '', label)} {line}"
    phrases = [item.phrase for item in read_list(line)]
    if not phrases or phrases[-1].rest.strip(" .") or not phrases[0].is_product:
        return []
    return [one for one in phrases if one.is_named and not _SENTENCE_NOT_NAME.search(one.text)]
