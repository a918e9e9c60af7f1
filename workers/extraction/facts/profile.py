"""English ways to state the things that a customer has one of: plan, team size, contact channel."""

import re
from collections.abc import Iterator

from workers.extraction.facts.phrases import Phrase, read_phrase
from workers.extraction.facts.statement import Statement, Topic
from workers.extraction.facts.words import LANGUAGES, NUMBER, NUMBERS, either, pattern, words

TIERS = words(
    """advanced basic bronze business diamond elite enterprise essential essentials family free gold
    growth hobby individual lite paid personal platinum plus premium pro professional scale silver
    standard starter startup student team teams trial ultimate unlimited"""
)
_CYCLES = words("annual monthly quarterly weekly yearly")
_PEOPLE = either(
    words("agents developers devs employees engineers folks members people persons staff")
)
_GROUP = either(words("agency business company crew department firm shop startup studio team"))
_ROUGHLY = r"(?:(?:now|currently|about|around|roughly|just|only|over|nearly|up to|down to|at) )*"
_COUNT = rf"{_ROUGHLY}(?P<value>{NUMBER})"
_CHANNEL = (
    r"(?P<value>e-?mail|(?:tele)?phone|call|text|sms|whatsapp|chat|slack|telegram|post|letter)s?\b"
)
_BY = r"(?:by|via|over|on|through|with)"
_REACH = r"(?:contact|reach|notify|update|message|get back to|get in touch with|write to)"
_LANGUAGE = rf"(?P<value>{either(LANGUAGES)})"
_REQUEST = r"(?:^|[,;] |\bplease |\bjust |\bonly |\balways |\bcan you |\bcould you |\brather you )"
_PREFER = r"(?:(?:would |much )*(?:prefer|rather)|(?:would like|want)(?= to be| all| replies))"

# Matched against a whole clause, subject included.
_CLAUSES = [
    (topic, text, pattern(source))
    for topic, text, source in (
        (Topic.TEAM_SIZE, "Team of {}", rf"^we (?:are|have|employ) {_COUNT} (?:[\w-]+ )?{_PEOPLE}"),
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"^we are {_COUNT}(?: now| in total| of us| strong)?(?:[.,!]|$)",
        ),
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"^we (?:have )?(?:grown|grew|shrunk) (?:from \w+ )?to {_COUNT}(?: {_PEOPLE}|\W*$)",
        ),
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"^(?:our|my) (?:\w+ )?(?:{_GROUP}(?: size)?|headcount) (?:is|has|(?:has )?\w+ "
            rf"(?:from \w+ )?to) {_COUNT}(?: {_PEOPLE}| now|[.,!]|$)",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"^(?:i|we) {_PREFER} (?:(?:to )?(?:be|being) \w+ed {_BY} |(?:contact|updates|replies|communication) {_BY} |to |you |an? |{_BY} )?"
            rf"{_CHANNEL}(?! (?:client|app|program|address|format)\b)",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"^(?:my|our) (?:preferred )?contact(?: \w+)? is (?:now )?(?:{_BY} )?{_CHANNEL}",
        ),
        (
            Topic.LANGUAGE,
            "Prefers {}",
            rf"^(?:(?:i|we) {_PREFER} (?:(?:\w+ ){{1,4}}in )?|my (?:\w+ )?language is ){_LANGUAGE}",
        ),
        (
            Topic.TIME_ZONE,
            "Time zone is {}",
            r"^(?:i am|we are|(?:my|our) time ?zone is) (?:now )?(?:(?:in|on) )?(?:the )?(?P<value>"
            r"(?:UTC|GMT)(?:[+-][\d:]+)?|(?-i:[A-Z]{1,2}[SDE]T\b|[A-Z]\w+/\w+|[A-Z]\w+(?= [Tt]ime\b)))",
        ),
        (
            Topic.BILLING,
            "Billed {}",
            r"^(?:i|we) (?:pay|are billed|am billed|\w+ed to(?= \w+ billing)|.{0,50}, billed) "
            r"(?P<value>monthly|annual(?:ly)?|yearly|quarterly)",
        ),
        (
            Topic.CURRENCY,
            "Pays in {}",
            r"^(?:i|we) (?:pay|are billed|am billed) in (?P<value>(?-i:[A-Z]{3})\b|(?:\w+ )?"
            r"(?:euros?|dollars|pounds|lira|yen|francs|rupees|pesos|kron\w+))",
        ),
        (
            Topic.SIZE,
            "Wears size {}",
            r"^i (?:wear|am|take) (?:an? )?(?:\w\w )?size (?P<value>\w+(?:\.5)?)",
        ),
        (
            Topic.ADDRESS,
            "Address is {}",
            r"^(?:my|our) (?:new |home |shipping |delivery )*address is (?:now )?"
            r"(?P<value>\d+\w? [^.;!?@]{5,80}?)(?= and | but | so |[.;!?]|$)",
        ),
    )
]
# Matched anywhere in a sentence, because they need no subject.
_SENTENCES = [
    (topic, text, pattern(source))
    for topic, text, source in (
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"(?:^|, |\b(?:we are|i \w+|we have|our|we are now) )(?:an? )?(?:\w+ )??{_GROUP} of {_COUNT}",
        ),
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"(?:^|, |\bwe are (?:now )?|\bour |\bi run )(?:an? )?{_COUNT}[- ](?:person|people|strong)\b",
        ),
        (Topic.TEAM_SIZE, "Team of {}", rf"\bthere (?:are|is) {_COUNT} of us\b"),
        (
            Topic.TEAM_SIZE,
            "Team of {}",
            rf"\bwe are an? [\w -]{{3,30}} (?:with|of) {_COUNT} {_PEOPLE}",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"(?:^|[,;] )(?:by )?{_CHANNEL}(?: only\W*$|(?: me| us)?, not (?:by )?(?:phone|e-?mail|text))",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"\b(?:only|best) (?:be )?(?:reach|contact)ed {_BY} {_CHANNEL}",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"(?:{_REQUEST}{_REACH} (?:me|us)|\bbest (?:way )?to {_REACH} (?:me|us)(?: is)?) "
            rf"(?:only )?(?:{_BY} )?{_CHANNEL}",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"{_REQUEST}(?:use )?{_CHANNEL}(?: me| us)?,? (?:instead|rather than|from now|in future|only)\b",
        ),
        (
            Topic.CONTACT,
            "Prefers contact by {}",
            rf"(?:^|, ){_CHANNEL} (?:is|works) (?:the )?(?:best|better|easiest|preferred)(?: for (?:me|us)| way to {_REACH}|\W*$)",
        ),
        (
            Topic.LANGUAGE,
            "Prefers {}",
            rf"{_REQUEST}(?:reply|answer|respond|write)(?: to (?:me|us))? in {_LANGUAGE}",
        ),
    )
]
_CHANNEL_NAMES = {"call": "phone", "telephone": "phone", "sms": "text", "letter": "post"}
_UNREAL = pattern(r"\b(?:if|not|never|would be|will|were|was|used to|next \w+|their|his|her)\b")

# What a verb and its preposition are about, and how the fact then reads.
_RELATIONS = [
    (topic, text, pattern(source))
    for topic, text, source in (
        (
            Topic.LOCATION,
            "Based in {}",
            r"(?:live|reside|(?:am|are|is) (?:based|located|living|headquartered)) (?:in|near|out of) ",
        ),
        (Topic.EMPLOYER, "Works at {}", r"(?:work|am working) (?:at|for) (?=(?-i:[A-Z])|an? )"),
        (Topic.ROLE, "Works as {}", r"(?:work|am working) as "),
        (Topic.PAYMENT, "Pays by {}", r"(?:prefer to )?pay (?:by|with|via|through|using) "),
    )
]


def stated_in_clause(clause: str) -> Iterator[Statement]:
    for topic, text, wording in _CLAUSES:
        if match := wording.match(clause):
            yield _statement(topic, text, match["value"])


def stated_in_sentence(sentence: str) -> Iterator[Statement]:
    for topic, text, wording in _SENTENCES:
        match = wording.search(sentence)
        if match and not _UNREAL.search(re.split("[,;] ", sentence[: match.start("value")])[-1]):
            yield _statement(topic, text, match["value"])


def stated_by_verb(predicate: str) -> Statement | None:
    for topic, text, wording in _RELATIONS:
        match = wording.match(predicate)
        if match and (phrase := read_phrase(predicate[match.end() :])):
            doubtful = topic != Topic.LOCATION or not phrase.is_named
            return Statement(
                text.format(phrase.with_article), phrase.text, topic, doubtful=doubtful
            )
    return None


def as_plan(phrase: Phrase, *, is_on: bool) -> Statement | None:
    """`is_on` is for "we are on" and "we moved to", after which a tier's name is enough."""
    *modifiers, head = (word.lower() for word in phrase.words)
    has_tier = bool(TIERS.intersection(modifiers))
    is_proper = bool(modifiers) and not phrase.words[0].islower()
    if head in ("plan", "subscription", "billing") and modifiers and set(modifiers) <= _CYCLES:
        return Statement(
            f"Billed {modifiers[0]}".replace("annual", "annually"), modifiers[0], Topic.BILLING
        )
    if head in ("member", "membership", "status") and has_tier:
        tier = " ".join(phrase.words[:-1])
        return Statement(f"{tier} member", tier, Topic.MEMBERSHIP)
    if (head in ("plan", "tier", "tariff") and (has_tier or is_proper)) or (
        head in ("subscription", "package", "bundle") and (has_tier or (is_on and is_proper))
    ):
        return Statement(f"On the {phrase.text}", phrase.text, Topic.PLAN)
    if head in ("customer", "subscriber") and modifiers and set(modifiers) <= TIERS - {"paid"}:
        return plan_named(" ".join(phrase.words[:-1]))
    if (
        is_on
        and {*modifiers, head} <= TIERS
        and head not in ("team", "teams", "business", "family")
    ):
        return plan_named(phrase.text)
    if is_on and phrase.text in ("Team", "Business", "Family"):
        return plan_named(phrase.text)
    return None


def plan_named(name: str) -> Statement:
    return Statement(f"On the {name} plan", name, Topic.PLAN)


def _statement(topic: Topic, text: str, value: str) -> Statement:
    if topic == Topic.CONTACT:
        value = _CHANNEL_NAMES.get(value.lower(), value.lower().replace("-", ""))
    if topic == Topic.TEAM_SIZE:
        value = NUMBERS.get(value.lower(), value)
    return Statement(text.format(value), value, topic)
