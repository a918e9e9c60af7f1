"""What follows "I am" or "we are": on a plan, in a city, a nurse, allergic to nuts."""

import re
from collections.abc import Iterator

from workers.extraction.facts.habits import having, read_habit
from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.plans import as_plan
from workers.extraction.facts.profile import based_in
from workers.extraction.facts.statement import IsPlace, Statement
from workers.extraction.facts.words import PARTICIPLE, pattern

_VISIT = pattern(r" (?:for|this|until|till|today|on|at the|right now|at the moment)\b")
_LINK = pattern(r" (?:to|of|at) ")
_CLAUSE_FOLLOWS = pattern(r" (?:that|to|about|with the|by)\b")
_WHERE = pattern(r",? (?:based |located )?(?=in |on )")
_USING = pattern(r",? (?:using|running) ")


def read_state(state: str, is_place: IsPlace) -> Iterator[Statement]:
    preposition, _, rest = state.partition(" ")
    phrase = read_phrase(rest)
    if preposition == "on":
        for item in read_list(rest):
            if plan := as_plan(item.phrase, is_on=True):
                yield plan
            elif item.phrase.is_named or item.listed:
                yield having("Uses" if item.phrase.is_named else "Is on", item)
    elif preposition == "in":
        if phrase and phrase.is_named and not _VISIT.match(phrase.rest) and is_place(phrase.text):
            yield based_in(phrase)
    elif preposition == "with":
        if phrase and phrase.is_named:
            yield Statement(f"Is with {phrase.text}", phrase.text, doubtful=True)
    elif trait := _read_trait(state):
        yield from _described(trait)
        if trait.determiner and (where := _WHERE.match(trait.rest)):
            yield from read_state(trait.rest[where.end() :], is_place)
        elif trait.determiner and (using := _USING.match(trait.rest)):
            yield from read_habit("we", "", f"use {trait.rest[using.end() :]}")


def _read_trait(state: str) -> Phrase | None:
    """Leaves out names, "trying to" and passives such as "redirected to"."""
    trait = read_phrase(re.sub(r"^the (?=\w+ (?:of|at) )", "", state))
    if not trait or trait.determiner:
        return trait if trait and trait.determiner in ("a", "an") else None
    is_verb = trait.words[0].endswith("ing") or trait.head == "able"
    is_passive = PARTICIPLE.match(trait.text) and _LINK.match(trait.rest)
    is_name = trait.text.istitle() and not trait.text.endswith(("ian", "ish", "ese"))
    return None if is_verb or is_passive or is_name or len(trait.words) > 3 else trait


def _described(trait: Phrase) -> Iterator[Statement]:
    if plan := as_plan(trait):
        yield plan
    elif link := _LINK.match(trait.rest):
        for item in read_list(trait.rest[link.end() :]):
            said = f"{trait.with_article}{link[0]}{item.phrase.with_article}"
            yield Statement(f"Is {said}", said, doubtful=True)
    elif not trait.text[0].isdigit() and not _CLAUSE_FOLLOWS.match(trait.rest):
        yield Statement(f"Is {trait.with_article}", trait.text, doubtful=True)
