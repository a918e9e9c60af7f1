"""Words each mark of a sentence as a short statement."""

import re
from collections.abc import Iterator, Sequence

from anonymization.spelling import fold
from workers.extraction.facts.marks import Kind, Mark
from workers.extraction.facts.slots import NUMBERS
from workers.extraction.facts.statement import Effect, Statement, Topic

_THINGS = (Kind.USES, Kind.HAS)
# These add up. Each topic has one value at a time.
_TEXTS = {
    Kind.USES: "Uses {}",
    Kind.HAS: "Has {}",
    Kind.IS: "Is {}",
    Kind.PREFERS: "Prefers {}",
    Kind.AVOIDS: "Does not eat {}",
    Kind.SPEAKS: "Speaks {}",
}
_TOPICS: dict[Kind, tuple[str, str]] = {
    Kind.ADDRESS: (Topic.ADDRESS, "Address is {}"),
    Kind.BILLING: (Topic.BILLING, "Billing cycle: {}"),
    Kind.CONTACT: (Topic.CONTACT, "Prefers contact by {}"),
    Kind.CURRENCY: (Topic.CURRENCY, "Pays in {}"),
    Kind.EMPLOYER: (Topic.EMPLOYER, "Works at {}"),
    Kind.JOB: (Topic.ROLE, "Works as {}"),
    Kind.LANGUAGE: (Topic.LANGUAGE, "Prefers {}"),
    Kind.MEMBER: (Topic.MEMBERSHIP, "{} member"),
    Kind.PAYMENT: (Topic.PAYMENT, "Pays by {}"),
    Kind.PLACE: (Topic.LOCATION, "Based in {}"),
    Kind.PLAN: (Topic.PLAN, "On the {} plan"),
    Kind.SIZE: (Topic.SIZE, "Wears size {}"),
    Kind.TEAM: (Topic.TEAM_SIZE, "Team of {}"),
    Kind.VERSION: ("version", "Runs version {}"),
    Kind.ZONE: (Topic.TIME_ZONE, "Time zone is {}"),
}
# One name for each, so that a repeat in other words confirms.
_CHANNELS = {
    "email": re.compile(r"e-?(?:mail|posta)|mail"),
    "phone": re.compile(r"(?:tele)?(?:phon|fon)|call|ring|ara"),
    "text": re.compile(r"text|sms"),
    "post": re.compile(r"post|letter"),
}
_HEADS = re.compile(r"-(?:person|people|man|strong|member)$")
_ARTICLE = re.compile(r"\b(an?) (?:new )?$", re.IGNORECASE)
_WORDS_FROM_PRODUCT = 7


def statements(text: str, marks: Sequence[Mark]) -> Iterator[Statement]:
    things = [mark for mark in marks if mark.kind in _THINGS]
    parts = [mark for mark in marks if mark.kind is Kind.AS and things]
    part_of = {_nearest(part, things): text[part.start : part.end] for part in parts}
    # "We are on Node 22, not Node 18" must end the old before it states the new.
    for mark in sorted(marks, key=lambda mark: mark.effect is not Effect.ENDS):
        part = part_of.get(mark)
        if part and mark.effect is Effect.REPLACES:
            yield Statement(f"No longer: {part}", part, effect=Effect.DISPLACES)
        if mark.kind is Kind.VERSION and (product := _product_of(mark, things, text)):
            thing = f"{product} {_value(mark, text)}"
            yield Statement(f"Uses {thing}", thing, effect=mark.effect)
        elif mark.kind is not Kind.AS:
            yield _statement(mark, text, f" ({part})" if part else "")


def _statement(mark: Mark, text: str, aside: str) -> Statement:
    value = _value(mark, text)
    first, _, rest = value.partition(" ")
    if mark.kind is Kind.DOES:
        return Statement(f"{_third_person(first)} {rest}".strip(), value, effect=mark.effect)
    if mark.kind is Kind.CONTACT:
        channel = next((name for name, forms in _CHANNELS.items() if forms.match(fold(value))), "")
        if channel and not fold(value).replace("-", "").startswith(channel):
            aside = f" ({value})"
        value = channel or value
    topic, wording = _TOPICS.get(mark.kind) or ("", _TEXTS[mark.kind])
    is_noun = mark.kind in (Kind.HAS, Kind.IS, Kind.JOB, Kind.PREFERS)
    said = wording.format(_with_article(value, text[: mark.start]) if is_noun else value) + aside
    count = NUMBERS.get(first.lower(), first)
    if mark.kind in _THINGS and count.isdigit() and rest.islower():
        # "40 seats" takes the place of "25 seats".
        return Statement(said, count, rest.removesuffix("s"), mark.effect)
    if mark.kind is Kind.PREFERS and rest.islower():
        topic = f"preferred {rest.rpartition(' ')[2].removesuffix('s')}"
    return Statement(said, value, topic, mark.effect)


def _value(mark: Mark, text: str) -> str:
    value = " ".join(text[mark.start : mark.end].split())
    if mark.kind is Kind.TEAM:
        count = _HEADS.sub("", value)
        return NUMBERS.get(count.lower(), count)
    if mark.kind is Kind.VERSION:
        return re.sub(r"(?i)^v(?:ersion )?(?=\d)", "", value)
    return value


def _with_article(value: str, before: str) -> str:
    if not (article := _ARTICLE.search(before)):
        return value
    # In "a new iPad" the article is that of the word left out.
    return f"{'an' if value[0] in 'aeioAI' else article[1].lower()} {value}"


def _third_person(verb: str) -> str:
    if verb.endswith("s") and not verb.endswith("ss"):
        return verb.capitalize()
    stem = re.sub("(?<=[^aeiou])y$", "ie", verb.lower()).capitalize()
    return stem + ("es" if stem.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _product_of(version: Mark, things: Sequence[Mark], text: str) -> str | None:
    """The name that a version belongs to. Without one it is that of the desk's own product."""
    for thing in sorted(things, key=lambda thing: _gap(version, thing)):
        name = text[thing.start : thing.end]
        bare = re.sub(r"\s+v?\d\S*$", "", name)
        if thing.start > version.start:
            is_its = bare == name and text[version.end : thing.start].startswith(" of ")
        else:
            is_near = len(text[thing.end : version.start].split()) <= _WORDS_FROM_PRODUCT
            is_open = bare == name or thing.effect is Effect.ENDS
            is_its = is_near and is_open and thing.kind is Kind.USES
        if is_its:
            return bare
    return None


def _nearest(mark: Mark, others: Sequence[Mark]) -> Mark:
    """What is gone plays no part, so it comes last."""
    return min(others, key=lambda other: (other.effect is Effect.ENDS, _gap(mark, other)))


def _gap(one: Mark, other: Mark) -> int:
    return max(one.start - other.end, other.start - one.end)
