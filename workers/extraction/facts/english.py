"""Turns what a customer asserts in English into short statements."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workers.extraction.facts import profile
from workers.extraction.facts.changes import IsPlace, read_change
from workers.extraction.facts.clauses import Clause, asserted_clauses, spell_out
from workers.extraction.facts.mentions import read_attribute, read_mentions
from workers.extraction.facts.phrases import Item, Phrase, read_list, read_phrase
from workers.extraction.facts.statement import Effect, Statement, Topic, displacing, ending
from workers.extraction.facts.words import (
    ADVERBS,
    FUNCTION_WORDS,
    HABITS,
    LANGUAGES,
    NUMBERS,
    PARTICIPLES,
    either,
    pattern,
)

_ADVERB = rf"(?:{either(ADVERBS)} )"
_OPENING = pattern(
    rf"(?P<adverbs>{_ADVERB}*)(?:(?P<auxiliary>am|are|have|do) (?P<more>{_ADVERB}*))?"
)
_NO_LONGER = pattern(
    r"(?P<be>am |are )?(?:no longer |(?:do )?not (?=.* any ?(?:more|longer)\b))"
    r"|(?:have )?(?:stopped|quit) (?=using|running)|do not (?=(?:use|run|own) \S+(?: \S+)?$)"
)
# Each stands for a verb in the simple present.
_PARAPHRASES = [
    (pattern(source), verb)
    for source, verb in (
        (r"(?:am |are |have been |(?:have )?started )(?:using|working with) ", "use "),
        (r"(?:am |are |have been |(?:have )?started )running ", "run "),
        (r"(?:am|are) (?:hosted|hosting) ", "host "),
        (r"(?:have )?(?:installed|adopted|standardi[sz]ed on) (?=\S*(?-i:[A-Z]))", "use "),
        (
            r"have got |(?:have )?(?:bought|purchased|opened(?= .{0,25}account)) |got (?=.{0,25}\d|a new )",
            "have ",
        ),
        (r"have been (?=on |an? )", "am "),
        (
            r"(?:am|are) (?:subscribed to|paying for) |(?:have )?(?:signed up for|subscribed to|renewed(?: on)?) ",
            "subscribe to ",
        ),
        (r"would prefer ", "prefer "),
        (r"self.host ", "run "),
    )
]
_VERB = pattern(
    r"(?P<verb>[a-z]+)(?P<particle>(?: (?:out of|in with|through|over|behind|on|in|with|to|from|at|for|via))?) "
)
# The one denial that is itself a need.
_DIET = pattern(r"(?:cannot|do not|never) eat ")
_HABITUAL = pattern(r"\b(?:always|usually|normally|mostly|mainly|exclusively|typically)\b")
_NOW = pattern(r"\b(?:now|nowadays|these days)\b")
_ALSO = pattern(r"\b(?:also|too|as well(?! as))\b")
_INSTEAD = pattern(r"\b(?:instead of|rather than|in place of|to replace) (?=(?-i:[A-Z])|my |our )")
_PERFECT = pattern(rf"(?:\w+ly )?(?:\w+[^e]ed\b|using\b|{either(PARTICIPLES)})")
_PLAIN_VERBS = ("use", "run", "have", "own")
# A question or a story needs these, and no habit does.
_PASSING_VERBS = pattern(
    r"(?:\w+ed|\w+ing|get|see|need|want|think|know|try|hope|like|love|hate|notice|receive|hit)$"
)


class EnglishGrammar:
    def __init__(self, is_place: IsPlace) -> None:
        self._is_place = is_place

    def read(self, sentence: str) -> Iterator[Statement]:
        for part in spell_out(sentence):
            stated = list(profile.stated_in_sentence(part))
            for clause in asserted_clauses(part):
                stated.extend(self._read_clause(clause))
            yield from stated
            yield from read_mentions(part, stated)

    def _read_clause(self, clause: Clause) -> list[Statement]:
        if clause.subject in ("my", "our"):
            stated = list(profile.stated_in_clause(f"{clause.subject} {clause.predicate}"))
            return stated or list(read_attribute(clause.predicate, self._is_place))
        adverbs, predicate = _without_adverbs(clause.predicate)
        if (diet := _DIET.match(predicate)) and (food := read_phrase(predicate[diet.end() :])):
            return [Statement(f"Does not eat {food.text}", f"not eat {food.text}")]
        if negation := _NO_LONGER.match(predicate):
            rest = predicate[negation.end() :]
            verb = negation["be"] or ("am " if rest.startswith(("using", "running")) else "")
            before = self._read_predicate(clause.subject, "", verb + rest)
            return [replace(statement, effect=Effect.ENDS) for statement in before[:1]]
        stated = self._read_predicate(clause.subject, adverbs, predicate)
        instead = _INSTEAD.search(predicate)
        if stated and instead and (old := read_phrase(predicate[instead.end() :])):
            stated.insert(0, ending(old.text))
        return stated

    def _read_predicate(self, subject: str, adverbs: str, predicate: str) -> list[Statement]:
        if changed := read_change(re.sub("^(?:have|am) ", "", predicate), self._is_place):
            return changed
        for wording, verb in _PARAPHRASES:
            if match := wording.match(predicate):
                predicate = verb + predicate[match.end() :]
                break
        stated = list(profile.stated_in_clause(f"{subject} {predicate}"))
        if by_verb := profile.stated_by_verb(predicate):
            return [by_verb]
        if stated and ", billed" not in predicate:
            return stated
        if be := re.match(r"(?i)(?:am|are) ", predicate):
            return [*self._read_state(predicate[be.end() :]), *stated]
        return list(_read_habit(subject, adverbs, predicate))

    def _read_state(self, state: str) -> Iterator[Statement]:
        """What follows "I am"."""
        if state.startswith("on "):
            for item in read_list(state[3:]):
                if plan := profile.as_plan(item.phrase, is_on=True):
                    yield plan
                elif item.phrase.is_named or item.phrase.is_bare_version or item.listed:
                    yield _having("Uses" if item.phrase.is_named else "Is on", item)
        elif state.startswith("in "):
            place = read_phrase(state[3:])
            is_visit = place and re.match(r" (?:for|this|until|till|today|on|at the)\b", place.rest)
            if place and place.is_named and not is_visit and self._is_place(place.text):
                yield Statement(f"Based in {place.text}", place.text, Topic.LOCATION)
        elif state.startswith("with "):
            if (provider := read_phrase(state[5:])) and provider.is_named:
                yield Statement(f"Is with {provider.text}", provider.text, doubtful=True)
        else:
            yield from self._read_trait(state)

    def _read_trait(self, state: str) -> Iterator[Statement]:
        """As in "a nurse in Leeds" and "allergic to nuts and soy"."""
        trait = read_phrase(re.sub(r"^the (?=\w+ (?:of|at) )", "", state))
        if (
            not trait
            or trait.determiner == "the"
            or (not trait.determiner and trait.words[0].endswith("ing"))
        ):
            return
        if not trait.determiner and not _may_be_trait(trait):
            return
        link = re.match(r" (?:to|of|at) ", trait.rest)
        if plan := profile.as_plan(trait, is_on=False):
            yield plan
        elif link:
            for item in read_list(trait.rest[link.end() :]):
                said = f"{trait.with_article}{link[0]}{item.phrase.with_article}"
                yield Statement(f"Is {said}", said, doubtful=True)
        elif not trait.text[0].isdigit() and not trait.rest.startswith(
            (" that", " to", " about", " with the", " by")
        ):
            yield Statement(f"Is {trait.with_article}", trait.text, doubtful=True)
        if trait.determiner and (
            more := re.match(r",? (?:based |located )?(?=in |on )", trait.rest)
        ):
            yield from self._read_state(trait.rest[more.end() :])
        elif trait.determiner and (more := re.match(r",? (?:using|running) ", trait.rest)):
            yield from _read_habit("we", "", f"use {trait.rest[more.end() :]}")


def _may_be_trait(phrase: Phrase) -> bool:
    """Leaves out names, and passives such as "redirected to" and "set at"."""
    is_passive = _PERFECT.match(phrase.text) and phrase.rest.startswith((" to ", " at "))
    is_name = phrase.text.istitle() and not phrase.text.endswith(("an", "ish", "ese"))
    return len(phrase.words) <= 3 and not is_passive and not is_name and phrase.head != "able"


def _without_adverbs(predicate: str) -> tuple[str, str]:
    opening = _OPENING.match(predicate)
    assert opening  # Every part of the pattern is optional.
    auxiliary, rest = (opening["auxiliary"] or "").lower(), predicate[opening.end() :]
    is_emphatic = auxiliary == "do" and not rest.startswith("not ")
    adverbs = opening["adverbs"] + (opening["more"] or "")
    return adverbs, rest if is_emphatic else f"{auxiliary} {rest}".strip(" .!")


def _read_habit(subject: str, adverbs: str, predicate: str) -> Iterator[Statement]:
    match = _VERB.match(predicate)
    if not match:
        return
    verb, particle, rest = match["verb"].lower(), match["particle"], predicate[match.end() :]
    is_open = verb not in HABITS
    if is_open and ((verb in FUNCTION_WORDS and verb != "do") or _PASSING_VERBS.match(verb)):
        return
    if verb in ("use", "own") and particle:
        return
    if verb == "have" and (particle or _PERFECT.match(rest)):
        return
    if not particle and (
        where := re.match(
            r"(?:everything|it all|(?:my|our|all|the) [a-z ]{3,25}?)( on| in| with) ", rest
        )
    ):
        if verb not in ("have", "use"):
            particle, rest = where[1], rest[where.end() :]
    # "I click Send" tells a story, where "we" or "always" suggest a habit.
    may_be_story = is_open and subject != "we" and not _HABITUAL.search(adverbs)
    if (may_be_story or verb == "do") and not particle:
        return
    said = f"{_third_person(verb)}{particle}"
    if (
        verb not in _PLAIN_VERBS
        and particle
        and _NOW.search(f"{adverbs} {rest}")
        and not _ALSO.search(adverbs)
    ):
        yield displacing(said)
    for item in read_list(rest):
        if plan := profile.as_plan(item.phrase, is_on=verb == "subscribe"):
            yield plan
        elif verb == "prefer" and len(item.phrase.words) > 1 and not item.phrase.is_named:
            topic = f"preferred {item.phrase.head.removesuffix('s')}"
            yield Statement(
                f"Prefers {item.phrase.with_article}", item.phrase.text, topic, doubtful=True
            )
        elif item.phrase.is_named or (item.listed and not is_open):
            statement = _having(said if item.listed and verb != "do" else "Uses", item)
            statement = replace(statement, in_passing=may_be_story)
            is_extra = item.phrase.second or bool(_ALSO.search(f"{adverbs} {item.phrase.rest[:9]}"))
            yield replace(statement, effect=Effect.ADDS) if is_extra else statement


def _having(verb: str, item: Item) -> Statement:
    phrase = item.phrase
    if phrase.is_bare_version:
        number = phrase.text.removeprefix("version ")
        return Statement(f"Runs version {number}", number, "version", doubtful="." not in number)
    text = f"{verb} {phrase.with_article}{item.purpose}"
    if phrase.is_counted and not phrase.is_named:
        count, *counted = phrase.text.lower().split()
        topic = " ".join(counted).removesuffix("s")
        return Statement(text, NUMBERS.get(count, count), topic, doubtful=True)
    thing = " ".join(phrase.words[phrase.is_counted :])
    return Statement(text, thing, doubtful=thing.lower() not in LANGUAGES)


def _third_person(verb: str) -> str:
    if verb == "have":
        return "Has"
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies".capitalize()
    return (f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "o")) else f"{verb}s").capitalize()
