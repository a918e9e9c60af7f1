"""What follows "my" or "our": "database is Postgres", "shop runs on Shopify", "size is 42"."""

import re
from collections.abc import Iterator

from workers.extraction.facts.phrases import Phrase, read_list, read_phrase
from workers.extraction.facts.plans import as_plan, plan_named
from workers.extraction.facts.profile import based_in
from workers.extraction.facts.statement import (
    IsPlace,
    Statement,
    Topic,
    bare_version,
    displacing,
    using,
)
from workers.extraction.facts.words import IDENTIFIERS, OTHER_PEOPLE, pattern, words

_ATTRIBUTE = pattern(
    r"(?!old |previous |former |next )(?P<owner>[\w .-]{2,40}?) (?P<verb>runs?(?: on| in)?|uses?"
    r"|(?:is|are)(?: (?:built|written|hosted|based|deployed|running|using))?(?: on| in| with)?)"
    r" (?P<value>.+)"
)
_EMPHASIS = pattern(r" (?:all|still|now|currently|mostly)\b")
_NEW = pattern(r"^(?:new|current) |\bnow\b")
_MONEY = re.compile(r"(?:USD|EUR|GBP|TRY|TL|CAD|AUD|CHF|JPY|INR) ?\d")
_PLANS = words("plan tier subscription tariff")
# "Our bank is" names the only one, where "our stack is" may name a part.
_ONLY_ONE = words("bank browser car carrier database home isp main os phone primary provider")
_PREMISES = words("business city company headquarters home hq location office offices team")


def read_attribute(predicate: str, is_place: IsPlace) -> Iterator[Statement]:
    match = _ATTRIBUTE.match(_EMPHASIS.sub("", predicate))
    owner = read_phrase(match["owner"]) if match else None
    if not match or not owner or owner.rest or owner.head in OTHER_PEOPLE | IDENTIFIERS:
        return
    verb = match["verb"].lower()
    values = [item.phrase for item in read_list(match["value"])]
    if not values:
        return
    if known := _known_attribute(owner, verb, values[0], is_place):
        yield known
    elif values[0].is_named and not values[0].is_counted and not _MONEY.match(values[0].text):
        is_only = _NEW.search(predicate) or _ONLY_ONE.intersection(owner.text.lower().split())
        if is_only and not verb.startswith("use"):
            yield displacing(f"{owner.text} {verb}")
        text = f"{owner.text[0].upper()}{owner.text[1:]} {verb} {values[0].with_article}"
        yield Statement(text, values[0].text, doubtful=True)
    else:
        return
    yield from (as_plan(value) or using(value.text) for value in values[1:] if value.is_named)


def _known_attribute(
    owner: Phrase, verb: str, value: Phrase, is_place: IsPlace
) -> Statement | None:
    if plan := as_plan(value, is_on=verb.endswith(" on") or owner.head in _PLANS):
        return plan
    if owner.head in _PLANS and value.is_named and verb == "is" and not owner.is_named:
        return plan_named(value.text)
    if owner.head in _PREMISES and value.is_named and is_place(value.text):
        return based_in(value)
    if owner.head == "size" and len(value.words) <= 2 and verb == "is":
        topic = Topic.SIZE if owner.text in ("size", "shoe size") else owner.text.lower()
        text = f"{owner.text.capitalize()} is {value.text}"
        return Statement(text, value.text, topic, doubtful=topic != Topic.SIZE)
    if value.is_bare_version and (owner.is_named or owner.head == "version"):
        name = re.sub(r"\s*version$", "", owner.text)
        return using(f"{name} {value.text}") if name else bare_version(value.text)
    return None
