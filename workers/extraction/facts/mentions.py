"""Facts without "I" or "we": "our database is Postgres", "my Pixel 8 froze", "OS: Debian 12"."""

import re
from collections.abc import Iterator, Sequence

from workers.extraction.facts.changes import IsPlace
from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.profile import as_plan, plan_named
from workers.extraction.facts.statement import Statement, Topic, displacing
from workers.extraction.facts.words import OTHER_PEOPLE, pattern, words

_ATTRIBUTE = pattern(
    r"(?P<new>new |current )?(?P<owner>[\w .-]{2,40}?) (?:(?:all|still|(?P<then>now)) )?"
    r"(?P<verb>(?:is|are) (?:(?:all|still|now) )?(?:(?:built|written|hosted|based|deployed|running)"
    r"(?: on| in| with)?|on|in|using|with)|runs?(?: on| in)?|uses?|is|are) (?P<value>.+)"
)
_POSSESSIVE = pattern(r"\b(?:my|our) (?!old|previous|former|last|next|future|ex\b)")
_LABEL = re.compile(r"(?P<label>[A-Za-z][\w .]{1,24}): ?(?P<value>\S.{0,80})")
_PLATFORM = pattern(r"\b(?:on|onto|under|running) (?=(?:\S+ ){1,4}[\w-]*\d)")
_PLAN_ALONE = pattern(r"(?:^|[,:;] )(\w+ (?:plan|tier))(?=[,;]|\.?$)")
_ELSEWHERE = pattern(
    r"\b(?:said|says|not (?:use|have|own|run)|never|used to|was|were|had|sold"
    r"|tried|he|she|they|friend|plan(?:ning)? to|thinking|considering|evaluating)\b"
)
_UNREAL = pattern(
    r"\b(?:if|would|might|will|should|need|want|worked|ran|before|supported|you|your|planning)\b|\b(?:not|no longer) $"
)
_PLANS = words("plan tier subscription tariff package")
# "Our bank is" names the only one, where "our stack is" may name a part.
_ONLY_ONE = words("bank browser car carrier database home isp main os phone primary provider")
_PLACES = words("office offices company business team hq headquarters home location city")
# These identify a person or a case, and describe neither.
_IDENTIFIERS = words(
    """address answer code error id issue key login message name number password pin problem
    question reference subject token username"""
)


def read_attribute(predicate: str, is_place: IsPlace) -> Iterator[Statement]:
    """What follows "my" or "our"."""
    match = _ATTRIBUTE.match(predicate)
    owner = read_phrase(match["owner"]) if match else None
    if not match or not owner or owner.rest or owner.head in OTHER_PEOPLE | _IDENTIFIERS:
        return
    if owner.words[0].lower() in ("old", "previous", "former", "next"):
        return
    verb = re.sub(r" (?:all|still|now)\b", "", match["verb"].lower())
    for position, item in enumerate(read_list(match["value"])):
        value = item.phrase
        if position:
            if value.is_named:
                yield as_plan(value, is_on=False) or _uses(value)
        elif known := _known_attribute(owner, verb, value, is_place):
            yield known
        elif value.is_named and not value.is_counted:
            is_new = match["new"] or re.search(r"\bnow\b", predicate)
            if verb in ("is", "are") and (
                is_new or _ONLY_ONE.intersection(owner.text.lower().split())
            ):
                yield displacing(f"{owner.text} {verb}")
            text = f"{owner.text[0].upper()}{owner.text[1:]} {verb} {value.with_article}"
            yield Statement(text, value.text, doubtful=True)
        else:
            return


def _known_attribute(
    owner: Phrase, verb: str, value: Phrase, is_place: IsPlace
) -> Statement | None:
    if plan := as_plan(value, is_on=verb.endswith(" on") or owner.head in _PLANS):
        return plan
    if owner.head in _PLANS and value.is_named and verb == "is" and not owner.is_named:
        return plan_named(value.text)
    if owner.head in _PLACES and value.is_named and is_place(value.text):
        return Statement(f"Based in {value.text}", value.text, Topic.LOCATION)
    if owner.head == "size" and len(value.words) <= 2 and verb == "is":
        topic = Topic.SIZE if owner.text.lower() in ("size", "shoe size") else owner.text.lower()
        return Statement(
            f"{owner.text.capitalize()} is {value.text}",
            value.text,
            topic,
            doubtful=topic != Topic.SIZE,
        )
    if value.is_bare_version and (owner.is_named or owner.head == "version"):
        name = owner.text.removesuffix("version").strip()
        if not name:
            return Statement(f"Runs version {value.text}", value.text, "version")
        return Statement(f"Uses {name} {value.text}", f"{name} {value.text}", doubtful=True)
    return None


def read_mentions(sentence: str, stated: Sequence[Statement]) -> Iterator[Statement]:
    """Things named in passing, other than those that the sentence's clauses have dealt with."""
    known = {word for statement in stated for word in statement.text.lower().split()}
    for phrase in _mentioned(sentence):
        if phrase.words[0].lower() not in known:
            yield as_plan(phrase, is_on=False) or _uses(phrase, in_passing=not phrase.is_product)


def _mentioned(sentence: str) -> Iterator[Phrase]:
    for opening, needs_version in ((_POSSESSIVE, False), (_PLATFORM, True)):
        for match in opening.finditer(sentence):
            phrase = read_phrase(sentence[match.end() : match.end() + 100], before_verb=True)
            lead = re.split(r"[,;]| but ", sentence[max(0, match.start() - 80) : match.start()])[-1]
            if not phrase or phrase.head in OTHER_PEOPLE | _IDENTIFIERS or _ELSEWHERE.search(lead):
                continue
            if needs_version and (sentence.endswith("?") or _UNREAL.search(lead)):
                continue
            if phrase.is_product or (not needs_version and not phrase.words[0].islower()):
                yield phrase
                if (
                    phrase.rest.startswith(" with ")
                    and (more := read_phrase(phrase.rest[6:]))
                    and more.is_product
                ):
                    yield more
    yield from _listed_alone(sentence)
    if not _ELSEWHERE.search(sentence) and not _UNREAL.search(sentence) and "?" not in sentence:
        for fragment in _PLAN_ALONE.findall(sentence):
            if (phrase := read_phrase(fragment)) and as_plan(phrase, is_on=False):
                yield phrase


def _listed_alone(sentence: str) -> list[Phrase]:
    """A line that holds nothing but products and their versions."""
    label = _LABEL.fullmatch(sentence)
    if label and label["label"].lower().split()[-1] in _IDENTIFIERS | OTHER_PEOPLE:
        return []
    if label and label["value"][0].isdigit():
        if not label["label"].lower().endswith(" version"):
            return []
        sentence = f"{label['label'][:-8]} {label['value']}"
    elif label:
        sentence = label["value"]
    phrases = [item.phrase for item in read_list(sentence)]
    if not phrases or phrases[-1].rest.strip(" .") or not phrases[0].is_product:
        return []
    # "Step 2 worked" and "Java 17 kullanıyoruz" are sentences.
    return [
        one for one in phrases if one.is_named and not re.search(r"\d [^\W\dA-Z]{4,}$", one.text)
    ]


def _uses(phrase: Phrase, *, in_passing: bool = False) -> Statement:
    return Statement(f"Uses {phrase.text}", phrase.text, doubtful=True, in_passing=in_passing)
