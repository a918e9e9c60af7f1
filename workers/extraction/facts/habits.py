"""What a customer has or does as a rule: "we deploy on Heroku", "I own a Kindle"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from workers.extraction.facts.phrases import Item, read_list
from workers.extraction.facts.plans import as_plan
from workers.extraction.facts.statement import Effect, Statement, bare_version, displacing
from workers.extraction.facts.words import (
    FUNCTION_WORDS,
    HABITS,
    LANGUAGES,
    NUMBERS,
    OTHER_PEOPLE,
    PARTICIPLE,
    pattern,
)

_VERB = pattern(
    r"(?P<verb>[a-z]+)"
    r"(?P<particle> (?:out of|in with|through|over|behind|on|in|with|to|from|at|for|via))? "
)
# In "we host our site on Netlify" the fact is the host.
_OBJECT_THEN_PARTICLE = pattern(
    r"(?:everything|it all|(?:my|our|all|the) [a-z ]{3,25}?)(?P<particle> on| in| with) "
)
# Questions and stories need these verbs, and no habit does.
_PASSING_VERBS = pattern(
    r"\w+ed|\w+ing|get|see|need|want|think|know|try|hope|like|love|hate|notice|receive|hit"
)
_HABITUAL = pattern(r"\b(?:always|usually|normally|mostly|mainly|exclusively|typically)\b")
_NOW = pattern(r"\b(?:now|nowadays|these days)\b")
_ALSO = pattern(r"\b(?:also|too|as well(?! as))\b")


@dataclass(frozen=True)
class _Verb:
    word: str
    particle: str
    rest: str

    @property
    def third_person(self) -> str:
        if self.word == "have":
            return "Has"
        stem = re.sub("(?<=[^aeiou])y$", "ie", self.word)
        ending = "es" if stem.endswith(("s", "sh", "ch", "x", "o")) else "s"
        return f"{stem.capitalize()}{ending}{self.particle}"


def read_habit(subject: str, adverbs: str, predicate: str) -> Iterator[Statement]:
    verb = _read_verb(predicate)
    if not verb:
        return
    is_habit = verb.word in HABITS
    # "I click Send" tells a story, where "we" or "always" suggest a habit.
    may_be_story = not is_habit and subject != "we" and not _HABITUAL.search(adverbs)
    if may_be_story and not verb.particle:
        return
    says_also = bool(_ALSO.search(adverbs))
    if verb.particle and not says_also and _NOW.search(f"{adverbs} {verb.rest}"):
        yield displacing(verb.third_person)
    for item in read_list(verb.rest):
        if item.purpose.rpartition(" ")[2] in OTHER_PEOPLE and verb.word == "have":
            continue
        if plan := as_plan(item.phrase, is_on=verb.word == "subscribe"):
            yield plan
        elif verb.word == "prefer" and len(item.phrase.words) > 1 and not item.phrase.is_named:
            topic = f"preferred {item.phrase.head.removesuffix('s')}"
            text = f"Prefers {item.phrase.with_article}"
            yield Statement(text, item.phrase.text, topic, doubtful=True)
        elif item.phrase.is_named or (item.listed and is_habit):
            statement = having(verb.third_person if item.listed else "Uses", item)
            adds = says_also or item.phrase.second or _ALSO.match(item.phrase.rest.lstrip(", "))
            effect = Effect.ADDS if adds else Effect.STATES
            yield replace(statement, effect=effect, in_passing=may_be_story)


def having(verb: str, item: Item) -> Statement:
    phrase = item.phrase
    if phrase.is_bare_version:
        return replace(bare_version(phrase.text), doubtful="." not in phrase.text)
    text = f"{verb} {phrase.with_article}{item.purpose}"
    if phrase.is_counted and not phrase.is_named:
        count, counted = phrase.text.lower().split(maxsplit=1)
        return Statement(text, NUMBERS.get(count, count), counted.removesuffix("s"), doubtful=True)
    thing = " ".join(phrase.words[1:] if phrase.is_counted else phrase.words)
    return Statement(text, thing, doubtful=thing.lower() not in LANGUAGES)


def _read_verb(predicate: str) -> _Verb | None:
    """The verb, if it is in the simple present."""
    match = _VERB.match(predicate)
    if not match:
        return None
    verb = _Verb(match["verb"].lower(), match["particle"] or "", predicate[match.end() :])
    if verb.word in ("have", "use", "own"):
        is_auxiliary = verb.word == "have" and PARTICIPLE.match(verb.rest)
        return None if verb.particle or is_auxiliary else verb
    if verb.word in FUNCTION_WORDS or _PASSING_VERBS.fullmatch(verb.word):
        return None
    if not verb.particle and (skipped := _OBJECT_THEN_PARTICLE.match(verb.rest)):
        return _Verb(verb.word, skipped["particle"], verb.rest[skipped.end() :])
    return verb
