"""English ways to say that one thing took another's place, or is gone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.plans import as_plan, plan_named
from workers.extraction.facts.profile import based_in
from workers.extraction.facts.statement import (
    Effect,
    IsPlace,
    Statement,
    Topic,
    bare_version,
    displacing,
    ending,
    using,
)
from workers.extraction.facts.words import pattern

_MOVE = pattern(
    r"(?P<verb>(?:up|down)graded|updated|bumped|moved|migrated|switched|changed|relocated|reverted"
    r"|went(?= from| back)|rolled(?= back)|cut(?= over)|transitioned|ported)"
    r"(?: (?P<what>.{1,50}?))??"
    r"(?: (?:away |over )?(?:from|off) (?P<old>.{1,60}?))?"
    r"(?: over| back| up| down)? (?:to|onto) (?P<new>.+)"
)
_SWAP = pattern(
    r"(?:replaced|swapped|traded|exchanged|ditched|dropped|left)(?: out| in)? "
    r"(?P<old>.{1,60}?)(?: out| in)? (?:with|for|by|in favou?r of) (?P<new>.+)"
)
_GONE = pattern(
    r"(?:sold|ditched|retired|returned|decommissioned|cancell?ed|gave (?:up|away)|phased out"
    r"|gave(?= my .{1,40} (?:to|away)\b)|dropped(?! (?:my|our|the|an?) )|(?:got|gotten) rid of"
    r"|(?:moved|migrated) off(?: of)?|(?:moved|migrated|switched) away from"
    r"|closed(?= .{0,30}\b(?:account|card|shop|store)\b)) (?P<old>.+)"
)
_FROM = pattern(r"(?: [\w ]{1,20}?)? from ")
_SUBSCRIPTION = pattern(r"(?:my |our |the )?(?:plan|subscription|tier|tariff)\b")
_PREMISES = pattern(r"(?:my |our |the )?(?:house|home|offices?|company|business|hq|headquarters)$")


@dataclass(frozen=True)
class _Move:
    """As in "migrated our database from MySQL to Postgres"."""

    verb: str
    what: str
    old: Phrase | None
    new: Phrase


def read_change(predicate: str, is_place: IsPlace) -> list[Statement]:
    if move := _read_move(predicate):
        return list(_moved(move, is_place))
    if swap := _SWAP.match(predicate):
        old, new = read_phrase(swap["old"]), read_phrase(swap["new"])
        if old and new and (old.is_named or new.is_named):
            return [_ended(old), as_plan(new) or _adopted(new.with_article)]
    if gone := _GONE.match(predicate):
        if _SUBSCRIPTION.match(gone["old"]):
            return [ending("", Topic.PLAN)]
        return [_ended(item.phrase) for item in read_list(gone["old"]) if item.listed]
    return []


def _read_move(predicate: str) -> _Move | None:
    match = _MOVE.match(predicate)
    new = read_phrase(match["new"]) if match else None
    if not match or not new:
        return None
    origin = _FROM.match(new.rest)
    old = read_phrase(match["old"] or (new.rest[origin.end() :] if origin else ""))
    named_old = old if old and not old.is_bare_version else None
    return _Move(match["verb"].lower(), match["what"] or "", named_old, new)


def _moved(move: _Move, is_place: IsPlace) -> Iterator[Statement]:
    old, new, moved = move.old, move.new, read_phrase(move.what)
    may_be_place = move.verb in ("moved", "relocated") and (not moved or _PREMISES.match(move.what))
    if plan := as_plan(new, is_on=True):
        yield plan
    elif new.is_named and (_SUBSCRIPTION.match(move.what) or (old and as_plan(old, is_on=True))):
        yield plan_named(new.text)
    elif may_be_place and (move.verb == "relocated" or is_place(new.text)):
        yield based_in(new)
    elif new.is_bare_version:
        yield from _new_version(old or moved, move)
    elif new.is_named and (not moved or _is_adoption(move)):
        # A laptop upgraded to Windows 11 is still there. One upgraded to "a" MacBook is not.
        is_successor = new.determiner in ("a", "an")
        if moved and not moved.is_named and (is_successor or not move.verb.startswith("up")):
            yield displacing(f"{moved.text} is")
        if gone := old or (moved if is_successor and move.verb == "upgraded" else None):
            yield _ended(gone)
        yield _adopted(new.with_article)


def _is_adoption(move: _Move) -> bool:
    """Moving "the file to Drafts" adopts nothing, where moving "our DNS to Gandi" does."""
    if move.new.has_version or move.verb in ("migrated", "upgraded"):
        return True
    return move.what.lower().startswith(("our ", "my ") if move.verb == "switched" else "our ")


def _new_version(product: Phrase | None, move: _Move) -> Iterator[Statement]:
    version = bare_version(move.new.text)
    if product and product.is_named:
        name = " ".join(word for word in product.words if not word[0].isdigit())
        yield _adopted(f"{name} {version.value}")
    elif move.verb not in ("moved", "changed", "switched", "went"):
        yield version


def _adopted(thing: str) -> Statement:
    return replace(using(thing), effect=Effect.REPLACES)


def _ended(phrase: Phrase) -> Statement:
    if plan := as_plan(phrase):
        return ending(plan.value, plan.topic)
    kept = [word for word in phrase.words if word.lower() not in ("old", "previous", "broken")]
    thing = " ".join(kept)
    if phrase.is_named:
        return ending(thing)
    # "My old phone" doesn't say which of the known phones that was.
    value = thing if len(kept) == len(phrase.words) else ""
    return Statement(f"Has a {thing}", value, effect=Effect.ENDS, doubtful=True)
