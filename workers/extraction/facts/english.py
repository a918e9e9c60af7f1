"""Turns what a customer asserts in English into short statements."""

import re
from collections.abc import Iterator
from dataclasses import replace

from workers.extraction.facts.attributes import read_attribute
from workers.extraction.facts.changes import read_change
from workers.extraction.facts.clauses import Clause, asserted_clauses
from workers.extraction.facts.habits import read_habit
from workers.extraction.facts.mentions import read_mentions
from workers.extraction.facts.phrases import read_phrase
from workers.extraction.facts.profile import stated_in_clause, stated_in_fragments
from workers.extraction.facts.shorthand import spell_out
from workers.extraction.facts.statement import Effect, IsPlace, Statement, ending
from workers.extraction.facts.states import read_state
from workers.extraction.facts.words import ADVERBS, either, pattern

_ADVERBS = rf"(?:{either(ADVERBS)} )*"
_OPENING = pattern(
    rf"(?P<adverbs>{_ADVERBS})(?:(?P<auxiliary>am |are |have |do (?=not)|)(?:do (?!not))?"
    rf"(?P<more>{_ADVERBS}))"
)
_NO_LONGER = pattern(
    r"(?P<be>am |are )?(?:no longer |(?:do )?not (?=.* any ?(?:more|longer)\b))"
    r"|(?:have )?(?:stopped|quit) (?=using|running)"
    r"|do not (?=(?:use|run|own) (?:[\w.]+ )?[\w.]+$)"
)
_CIRCUMSTANCE = pattern(r"(?<=\w) (?:on|with|via|under) (?=(?-i:[A-Z]))")
# The one denial that is itself a need.
_DIET = pattern(r"(?:cannot|do not|never) eat ")
_INSTEAD = pattern(r"\b(?:instead of|rather than|in place of|to replace) (?=(?-i:[A-Z])|my |our )")
_PERFECT_OR_PASSIVE = pattern(r"^(?:(?:have been|got|were|was) (?=(?:up|down)graded)|have |am )")
_ONGOING = r"(?:am|are|have been|(?:have )?started)"
# Each stands for a verb in the simple present.
_PARAPHRASES = [
    (pattern(source), verb)
    for source, verb in (
        (rf"{_ONGOING} (?:using|working with) ", "use "),
        (rf"{_ONGOING} running |self.host ", "run "),
        (r"(?:am|are) (?:hosted|hosting) ", "host "),
        (r"(?:am|are) (?:deployed|deploying) (?=on )", "deploy "),
        (r"(?:have )?(?:installed|adopted|standardi[sz]ed on) (?=\S*(?-i:[A-Z]))", "use "),
        (r"(?:have )?(?:bought|purchased|opened(?= .{0,25}account)) ", "have "),
        (r"have got |got (?=.{0,25}\d|a new )", "have "),
        (r"have been (?=on |an? |with )", "am "),
        (r"(?:am|are) (?:subscribed to|paying for) ", "subscribe to "),
        (r"(?:have )?(?:signed up for|subscribed to|renewed(?: on)?) ", "subscribe to "),
        (r"would prefer ", "prefer "),
    )
]


def read_english(sentence: str, is_place: IsPlace) -> Iterator[Statement]:
    for part in spell_out(sentence):
        stated = list(stated_in_fragments(part))
        for clause in asserted_clauses(part):
            stated.extend(_read_clause(clause, is_place))
        yield from stated
        yield from read_mentions(part, stated)


def _read_clause(clause: Clause, is_place: IsPlace) -> list[Statement]:
    if clause.subject in ("my", "our"):
        known = stated_in_clause(clause.subject, clause.predicate)
        return [known] if known else list(read_attribute(clause.predicate, is_place))
    adverbs, predicate = _without_adverbs(clause.predicate)
    if (diet := _DIET.match(predicate)) and (food := read_phrase(predicate[diet.end() :])):
        return [Statement(f"Does not eat {food.text}", f"not eat {food.text}")]
    if negation := _NO_LONGER.match(predicate):
        rest = predicate[negation.end() :].replace(" or ", " and ")
        be = negation["be"] or ("am " if rest.startswith(("using", "running")) else "")
        # "We no longer run Redis on AWS" says nothing against AWS.
        once = _CIRCUMSTANCE.split(rest)[0] if rest.startswith(("us", "run")) else rest
        before = _read_predicate(clause.subject, "", be + once, is_place)
        return [replace(statement, effect=Effect.ENDS) for statement in before]
    stated = _read_predicate(clause.subject, adverbs, predicate, is_place)
    instead = _INSTEAD.search(predicate)
    if stated and instead and (old := read_phrase(predicate[instead.end() :])):
        stated.insert(0, ending(old.text))
    return stated


def _read_predicate(
    subject: str, adverbs: str, predicate: str, is_place: IsPlace
) -> list[Statement]:
    if changed := read_change(_PERFECT_OR_PASSIVE.sub("", predicate), is_place):
        return changed
    predicate = _in_simple_present(predicate)
    if known := stated_in_clause(subject, predicate):
        be = re.match(r"are (?=an? [a-z])", predicate)
        return [*read_state(predicate[be.end() :], is_place), known] if be else [known]
    if be := re.match(r"(?i)(?:am|are) ", predicate):
        return list(read_state(predicate[be.end() :], is_place))
    return list(read_habit(subject, adverbs, predicate))


def _without_adverbs(predicate: str) -> tuple[str, str]:
    opening = _OPENING.match(predicate)
    assert opening  # Every part of the pattern is optional.
    rest = opening["auxiliary"].lower() + predicate[opening.end() :]
    return opening["adverbs"] + opening["more"], rest.strip(" .!")


def _in_simple_present(predicate: str) -> str:
    for wording, verb in _PARAPHRASES:
        if match := wording.match(predicate):
            return verb + predicate[match.end() :]
    return predicate
