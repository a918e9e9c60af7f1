"""English ways to say that one thing took another's place, or is gone."""

from collections.abc import Callable, Iterator

from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.profile import as_plan, plan_named
from workers.extraction.facts.statement import Effect, Statement, Topic, displacing, ending
from workers.extraction.facts.words import pattern

IsPlace = Callable[[str], bool]

_MOVE = pattern(
    r"(?P<verb>(?:up|down)graded|updated|bumped|moved|migrated|switched|changed|relocated|reverted"
    r"|went(?= from| back)|rolled(?= back)|transitioned|ported)(?: (?P<what>.{1,50}?))??"
    r"(?: (?:away |over )?(?:from|off) (?P<old>.{1,60}?))?(?: over| back| up| down)? (?:to|onto) (?P<new>.+)"
)
_SWAP = pattern(
    r"(?P<verb>replaced|swapped|traded|exchanged|ditched|dropped|left)(?: out| in)? "
    r"(?P<old>.{1,60}?)(?: out| in)? (?:with|for|by|in favou?r of) (?P<new>.+)"
)
_GONE = pattern(
    r"(?:sold|dropped(?! (?:my|our|the|an?) )|ditched|retired|returned|decommissioned|cancell?ed|gave (?:up|away)"
    r"|(?:got|gotten) rid of|(?:moved|migrated) off(?: of)?|(?:moved|migrated|switched) away from|phased out"
    r"|closed(?= .{0,30}\b(?:account|card|shop|store)\b)) (?P<old>.+)"
)
_FROM = pattern(r"(?: [\w ]{1,20}?)? from ")
_SUBSCRIPTION = pattern(r"(?:my |our |the )?(?:plan|subscription|tier|tariff|package)\b")
_PREMISES = pattern(r"(?:my |our |the )?(?:house|home|offices?|company|business|hq|headquarters)$")


def read_change(predicate: str, is_place: IsPlace) -> list[Statement]:
    if move := _MOVE.match(predicate):
        return list(
            _moved(move["verb"].lower(), move["what"] or "", move["old"], move["new"], is_place)
        )
    if swap := _SWAP.match(predicate):
        old, new = read_phrase(swap["old"]), read_phrase(swap["new"])
        if old and new and (old.is_named or new.is_named):
            return list(_succeeded(old, new))
    if gone := _GONE.match(predicate):
        if _SUBSCRIPTION.match(gone["old"]):
            return [ending("", Topic.PLAN)]
        return [_ended(item.phrase) for item in read_list(gone["old"]) if item.listed]
    return []


def _moved(
    verb: str, what: str, old_text: str | None, new_text: str, is_place: IsPlace
) -> Iterator[Statement]:
    new, moved = read_phrase(new_text), read_phrase(what)
    if not new:
        return
    if not old_text and (origin := _FROM.match(new.rest)):
        old_text = new.rest[origin.end() :]
    old = read_phrase(old_text or "")
    may_be_place = verb in ("moved", "relocated") and (not moved or _PREMISES.match(what))
    if plan := as_plan(new, is_on=True):
        yield plan
    elif _SUBSCRIPTION.match(what) or (old and new.is_named and as_plan(old, is_on=True)):
        yield plan_named(new.text)
    elif may_be_place and (verb == "relocated" or is_place(new.text)):
        yield Statement(f"Based in {new.text}", new.text, Topic.LOCATION, doubtful=not new.is_named)
    elif new.is_bare_version:
        yield from _new_version(old if old and not old.is_bare_version else moved, new, verb)
    elif new.is_named and _is_adoption(verb, what, new):
        if moved and not moved.is_named:
            yield displacing(f"{moved.text} is")
        yield from _succeeded(old or (moved if moved and verb == "upgraded" else None), new)


def _is_adoption(verb: str, what: str, new: Phrase) -> bool:
    """Moving "the file to Drafts" adopts nothing, where moving "our DNS to Gandi" does."""
    if not what or new.has_version or verb in ("migrated", "upgraded"):
        return True
    return (
        what.lower().startswith(("our ", "everything"))
        or not read_phrase(what)
        or (verb == "switched" and what.lower().startswith("my "))
    )


def _new_version(product: Phrase | None, version: Phrase, verb: str) -> Iterator[Statement]:
    number = version.text.removeprefix("version ")
    if product and product.is_named:
        name = " ".join(word for word in product.words if not word[0].isdigit())
        yield _adopted(f"{name} {number}")
    elif verb not in ("moved", "changed"):
        yield Statement(f"Runs version {number}", number, "version")


def _succeeded(old: Phrase | None, new: Phrase) -> Iterator[Statement]:
    if old:
        yield _ended(old)
    yield as_plan(new, is_on=False) or _adopted(new.with_article)


def _adopted(thing: str) -> Statement:
    return Statement(f"Uses {thing}", thing, effect=Effect.REPLACES, doubtful=True)


def _ended(phrase: Phrase) -> Statement:
    if plan := as_plan(phrase, is_on=False):
        return ending(plan.value, plan.topic)
    kept = [word for word in phrase.words if word.lower() not in ("old", "previous", "broken")]
    thing = " ".join(kept)
    if phrase.is_named:
        return ending(thing)
    # "My old phone" doesn't say which of the known phones that was.
    value = thing if len(kept) == len(phrase.words) else ""
    return Statement(f"Has a {thing}", value, effect=Effect.ENDS, doubtful=True)
