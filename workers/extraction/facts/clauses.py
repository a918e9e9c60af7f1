"""Finds the clauses of an English sentence in which customers assert something of themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workers.extraction.facts.words import (
    ADVERBS,
    AUXILIARIES,
    HABITS,
    OTHER_PEOPLE,
    either,
    pattern,
)

_CHANGES = """bought cancelled canceled changed downgraded dropped got installed migrated moved
    replaced reverted rolled sold stopped swapped switched updated upgraded went"""
_VERB = either(HABITS | frozenset(_CHANGES.split()) | {"am", "are", "do", "would"})
_ADVERBS = rf"(?:(?:{either(ADVERBS)}|no longer) )*"
_SUBJECT = pattern(
    r"\b(?:i|we)\b(?![./-]\w)"
    r"|(?:^|(?<=[,;:-] )|(?<=\band )|(?<=\bbut )|(?<=\bout )|(?<=\bthat )|(?<=\bsince )"
    r"|(?<=\bbecause )|(?<=\bnow )|(?<=\bas )|(?<=\bso ))(?:my|our)\b"
)
_UNSAID_SUBJECT = pattern(
    rf"(?:(?:hi|hello|hey|fyi|btw|yes|update)\W+)?(?={_ADVERBS}"
    r"(?:using|running|(?:upgraded|switched|moved|migrated|updated) (?:to|from)|based in) )"
)
# As in "Running a shop is hard".
_GERUND_SUBJECT = pattern(r"\w+ing [^,;]{1,60}? (?:is|was|does|did|will|cannot|\w+s the) ")
_NEXT_PREDICATE = re.compile(rf"(?:,? (?:and|but|then)|,) (?={_ADVERBS}{_VERB}(?! is| was) )")
_PAUSE = pattern(r"[,;:!?] | [-–—] |—|\b(?:but|though|although|because|however)\b")
_NOT_ASSERTED = pattern(
    r"\b(?:if|unless|whether|once|until|in case|suppose|supposing|assum\w+|imagine|pretend|wish"
    r"|hope|hopefully|maybe|perhaps|say|says|said|told|tells|claim(?:s|ed)|thinks|thought|heard"
    r"|wrote|shows|not (?:true|think|sure|that)|when(?:ever)?(?! (?:i|we) \w+ed\b))\b"
    rf"|\b(?:{either(AUXILIARIES)}|before) (?:i|we|my|our)\b"
)
_ANOTHER_TIME = pattern(
    r"\b(?:tomorrow|soon|next (?:week|month|quarter|year)|previously|formerly|back then"
    r"|in the past|temporarily|hypothetically|in theory|on (?:holiday|vacation))\b"
)
_REPORTED = pattern(rf"\b(?:{either(OTHER_PEOPLE)}|he|she|they) (?:says?|said|wrote|told me)[,:]")
_LOOK_BACK = 200


@dataclass(frozen=True)
class Clause:
    subject: str
    """i, we, my or our."""
    predicate: str


def asserted_clauses(sentence: str) -> Iterator[Clause]:
    if report := _REPORTED.search(sentence):
        sentence = sentence[: report.start()]
    if (unsaid := _UNSAID_SUBJECT.match(sentence)) and not _GERUND_SUBJECT.match(sentence):
        rest = sentence[unsaid.end() :]
        sentence = f"I am {rest[0].lower()}{rest[1:]}"
    subjects = list(_SUBJECT.finditer(sentence))
    ends = [subject.start() for subject in subjects[1:]] + [len(sentence)]
    for subject, end in zip(subjects, ends, strict=False):
        if _is_asserted(sentence, subject):
            for predicate in _NEXT_PREDICATE.split(sentence[subject.end() : end].strip()):
                if _is_settled(predicate):
                    yield Clause(subject[0].lower(), predicate)


def _is_asserted(sentence: str, subject: re.Match[str]) -> bool:
    before = sentence[max(0, subject.start() - _LOOK_BACK) : subject.start()]
    *earlier, lead = _PAUSE.split(before)
    verb = sentence[subject.end() : subject.end() + 20]
    doubt = _NOT_ASSERTED.search(f"{lead}{subject[0]}{verb}")
    if doubt and doubt.start() < len(lead):
        return False
    is_fronted = earlier and _ANOTHER_TIME.fullmatch(earlier[-1].strip())
    return not is_fronted and not _ANOTHER_TIME.search(lead)


def _is_settled(predicate: str) -> bool:
    first = _PAUSE.split(predicate, maxsplit=1)[0]
    is_question = predicate.startswith(f"{first}?") and not re.search(r" (?:and|so) ", first)
    return not is_question and not _ANOTHER_TIME.search(re.split(r" (?:and|so) ", first)[0])
