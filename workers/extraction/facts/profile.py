"""English ways to state what a customer has one of: a team size, a city, a contact channel."""

import re
from collections.abc import Iterator

from workers.extraction.facts.phrases import Phrase, read_phrase
from workers.extraction.facts.statement import Statement, Topic
from workers.extraction.facts.words import LANGUAGES, NUMBER, NUMBERS, either, pattern, words

_TEXTS = {
    Topic.ADDRESS: "Address is {}",
    Topic.BILLING: "Billed {}",
    Topic.CONTACT: "Prefers contact by {}",
    Topic.CURRENCY: "Pays in {}",
    Topic.EMPLOYER: "Works at {}",
    Topic.LANGUAGE: "Prefers {}",
    Topic.PAYMENT: "Pays by {}",
    Topic.ROLE: "Works as {}",
    Topic.SIZE: "Wears size {}",
    Topic.TEAM_SIZE: "Team of {}",
    Topic.TIME_ZONE: "Time zone is {}",
}

_STAFF = either(words("agents developers devs employees engineers members people persons staff"))
# "We have 3 people locked out" counts only some of them.
_PEOPLE = rf"{_STAFF}(?! (?:who|that|unable|(?!based|using)\w+(?:ed|ing))\b)"
_GROUP = either(words("agency business company crew department firm shop startup studio team"))
_ROUGHLY = r"(?:(?:now|currently|about|around|roughly|just|only|over|nearly|up to|down to|at) )*"
_COUNT = rf"{_ROUGHLY}(?P<value>{NUMBER})"
_CHANNELS = r"e-?mail|(?:tele)?phone|call|text|sms|whatsapp|chat|slack|telegram|post|letter"
_CHANNEL = rf"(?P<value>{_CHANNELS})s?\b(?! (?:client|app|program|address|format|editor)\b)"
_CHANNEL_NAMES = {"call": "phone", "telephone": "phone", "sms": "text", "letter": "post"}
_BY = r"(?:by|via|over|on|through|with)"
_REACH = r"(?:contact|reach|notify|update|message|get back to|get in touch with|write to)"
_LANGUAGE = rf"(?P<value>{either(LANGUAGES)})(?= (?:for|over|please|if|rather|and|from|now)|(?! ))"
_REQUEST = r"(?:^|[,;] |\b(?:please|just|only|always|can you|could you|rather you) )"
_PREFER = r"(?:i|we) (?:(?:would |much )*(?:prefer|rather)|(?:would like|want)(?= to be| all))"

# Matched from the subject of a clause that the customer asserts.
_CLAUSES = {
    Topic.TEAM_SIZE: (
        rf"we (?:are|have|employ) {_COUNT} (?:[\w-]+ )?{_PEOPLE}",
        rf"we are {_COUNT}(?: now| in total| of us| strong)?(?:[.,!]|$)",
        rf"we (?:have )?(?:grown|grew|shrunk) (?:from \w+ )?to {_COUNT}(?: {_PEOPLE}|\W*$)",
        rf"we are an? [\w -]{{3,30}} (?:with|of) {_COUNT} {_PEOPLE}",
        rf"(?:our|my) (?:\w+ )?(?:{_GROUP}(?: size)?|headcount) "
        rf"(?:is|has|(?:has )?\w+ (?:from \w+ )?to) {_COUNT}(?: {_PEOPLE}| now|[.,!]|$)",
    ),
    Topic.CONTACT: (
        rf"{_PREFER} (?:to |you |an? |{_BY} )?{_CHANNEL}",
        rf"{_PREFER} (?:to )?(?:be |being )?(?!{_CHANNELS})\w+ (?:from you )?{_BY} {_CHANNEL}",
        rf"(?:my|our) (?:preferred )?contact(?: \w+)? is (?:now )?(?:{_BY} )?{_CHANNEL}",
    ),
    Topic.LANGUAGE: (
        rf"{_PREFER} (?:(?:\w+ ){{1,4}}in )?{_LANGUAGE}",
        rf"my (?:\w+ )?language is {_LANGUAGE}",
    ),
    Topic.TIME_ZONE: (
        r"(?:i am|we are|(?:my|our) time ?zone is) (?:now )?(?:(?:in|on) )?(?:the )?(?-i:"
        r"(?P<value>(?:UTC|GMT)(?:[+-][\d:]+)?|[A-Z]{1,2}[SDE]T\b|[A-Z]\w+(?= [Tt]ime\b)))",
        r"(?:my|our) time ?zone is (?:now )?(?P<value>\w+/\w+)",
    ),
    Topic.BILLING: (
        r"(?:i|we) (?:pay|are billed|am billed|\w+ed to(?= \w+ billing)) "
        r"(?P<value>monthly|annual(?:ly)?|yearly|quarterly)",
    ),
    Topic.CURRENCY: (
        r"(?:i|we) (?:pay|are billed|am billed) in (?P<value>(?-i:[A-Z]{3})\b"
        r"|(?:\w+ )?(?:euros?|dollars|pounds|lira|yen|francs|rupees|pesos|kron\w+))",
    ),
    Topic.SIZE: (r"i (?:wear|am|take) (?:an? )?(?:\w\w )?size (?P<value>\w+(?:\.5)?)",),
    Topic.ADDRESS: (
        r"(?:my|our) (?:new |home |shipping |delivery )*address is (?:now )?"
        r"(?P<value>\d+\w? [^.;!?@]{5,80}?)(?= and | but | so |[.;!?]|$)",
    ),
}
# Matched anywhere in a sentence, because they need no subject.
_FRAGMENTS = {
    Topic.TEAM_SIZE: (
        rf"(?:^|, |\b(?:we are(?: now)?|i \w+|we have|our) )(?:an? )?(?:\w+ )?{_GROUP} of {_COUNT}",
        rf"(?:^|, |\b(?:we are(?: now)?|our|i run) )(?:an? )?{_COUNT}[- ](?:person|strong)\b",
        rf"(?:^|[,:] ){_COUNT} {_STAFF}(?=[,;]|\.?$)",
        rf"\bthere (?:are|is) {_COUNT} of us\b",
    ),
    Topic.CONTACT: (
        rf"{_REQUEST}{_REACH} (?:me|us) (?:only )?(?:{_BY} )?{_CHANNEL}",
        rf"(?:^|\bplease )only {_CHANNEL} (?:me|us)\b",
        rf"\bbest (?:way )?to {_REACH} (?:me|us) (?:is )?(?:{_BY} )?{_CHANNEL}",
        rf"\b(?:only|best) (?:be )?(?:reach|contact)ed {_BY} {_CHANNEL}",
        rf"{_REQUEST}(?:use )?{_CHANNEL}(?: me| us)?,? "
        rf"(?:(?:instead|rather than|from now|in future)\b|only\W*$|not (?:by )?(?:{_CHANNELS}))",
        rf"(?:^|, ){_CHANNEL} (?:is|are|works?) (?:the )?(?:best|better|easiest|preferred)"
        rf"(?: for (?:me|us)| way to {_REACH}|\W*$)",
    ),
    Topic.LANGUAGE: (rf"{_REQUEST}(?:reply|answer|respond|write)(?: to me)? in {_LANGUAGE}",),
    Topic.BILLING: (r"(?<=plan|tier),? billed (?P<value>monthly|annually|yearly|quarterly)",),
}
_UNREAL = pattern(r"\b(?:if|not|never|would be|will|were|was|used to|next \w+|their|his|her)\b")
# Followed by a noun phrase.
_VERBS: dict[Topic, tuple[str, ...]] = {
    Topic.LOCATION: (
        r"(?:live|(?:am|are) (?:based|located|living|headquartered)) (?:in|near|out of) (?!an? )",
    ),
    Topic.EMPLOYER: (r"(?:work|am working) (?:at|for) (?=(?-i:[A-Z])|an? )",),
    Topic.ROLE: (r"(?:work|am working) as ",),
    Topic.PAYMENT: (r"(?:prefer to )?pay (?:by|with|via|through|using) ",),
}


def _compile(wordings: dict[Topic, tuple[str, ...]]) -> list[tuple[Topic, re.Pattern[str]]]:
    return [(topic, pattern(one)) for topic, sources in wordings.items() for one in sources]


_CLAUSE_PATTERNS = _compile(_CLAUSES)
_FRAGMENT_PATTERNS = _compile(_FRAGMENTS)
_VERB_PATTERNS = _compile(_VERBS)


def stated_in_clause(subject: str, predicate: str) -> Statement | None:
    for topic, wording in _CLAUSE_PATTERNS:
        if match := wording.match(f"{subject} {predicate}"):
            return _statement(topic, match["value"])
    for topic, wording in _VERB_PATTERNS:
        match = wording.match(predicate)
        if match and (phrase := read_phrase(predicate[match.end() :])):
            if topic == Topic.LOCATION:
                return based_in(phrase)
            text = _TEXTS[topic].format(phrase.with_article)
            return Statement(text, phrase.text, topic, doubtful=True)
    return None


def stated_in_fragments(sentence: str) -> Iterator[Statement]:
    for topic, wording in _FRAGMENT_PATTERNS:
        match = wording.search(sentence)
        if match and not _UNREAL.search(re.split("[,;] ", sentence[: match.start("value")])[-1]):
            yield _statement(topic, match["value"])


def based_in(place: Phrase) -> Statement:
    name = " ".join(word for word in place.words if not word.islower()) or place.text
    return Statement(f"Based in {name}", name, Topic.LOCATION, doubtful=not place.is_named)


def _statement(topic: Topic, value: str) -> Statement:
    if topic == Topic.CONTACT:
        value = _CHANNEL_NAMES.get(value.lower(), value.lower().replace("-", ""))
    if topic == Topic.TEAM_SIZE:
        value = NUMBERS.get(value.lower(), value)
    return Statement(_TEXTS[topic].format(value), value, topic)
