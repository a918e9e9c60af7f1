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

_REWRITES = [
    (pattern(source), replacement)
    for source, replacement in (
        (r"\bi'?m\b", "I am"),
        (r"\b(i|we)'re\b", r"\1 are"),
        (r"\b(i|we)'?ve\b", r"\1 have"),
        (r"\b(i|we)'d\b", r"\1 would"),
        (r"\b(i|we)'ll\b", r"\1 will"),
        (r"\b(it|that|there)'s\b", r"\1 is"),
        (r"\b(?:can'?t|won'?t)\b", "cannot"),
        (r"\b(do|does|did|is|are|was|have|has|could|would)n'?t\b", r"\1 not"),
        # Longer quotations are error messages or other people's words.
        (r'["“`](?:[^"“”`\s]+ ){3}[^"“”`]{0,300}["”`]', ";"),
        (r'["“”`*]', ""),
        (r"\bversion (\d[\w.]{0,20}) of (?:the |your )?(\w[\w.]{0,30}\w)", r"\2 \1"),
        (
            r"(?<=\w)(?<! on)(?<! to)(?<!ing)(?<! use)(?<! run),? (?:version|ver\.?|v\.?):? (?=\d)",
            " ",
        ),
        (r",? ?\(?\b(?:32|64)[ -]?bits?\b\)?", ""),
        (r"\bif (?:it|that|this) (?:helps|matters)\b", ","),
        (r"\b(?:after|since) (upgrad|updat|mov|switch|migrat)ing\b", r"; I \1ed"),
        (r"\b(?:finished|completed|done) (upgrad|updat|mov|switch|migrat)ing\b", r"\1ed"),
        (
            r"\b(?:finished|completed|made) (?:the|our) (?:upgrade|migration|switch|move)\b",
            "migrated",
        ),
        (r"(?:^|(?<=, ))as (an? [\w -]{3,30}?),? (?=I\b|we\b)", r"I am \1, "),
        (
            r"^the (?:upgrade|migration|switch|move) (.{4,60}) (?:is done|is complete|went \w+)",
            r"we migrated \1",
        ),
        (r"\b(my \w+)'s (?=an? )", r"\1 is "),
        (
            r"^the (?=team |\w+ (?:is (?:written|built|hosted|running)|runs|is an? (?-i:[A-Z])))",
            "our ",
        ),
        (r"^(?:most|all) of (?=our )", ""),
        (r"^(?=headcount |team size )", "our "),
        (r"\b(my \w+), (?=an? [^,]{3,40},)", r"\1 is "),
        (r"\b(i|we) do not (\w+) [^,;]{2,30}, (?:only|just) ", r"\1 \2 "),
        (r"^everything (?:runs|is hosted|is running) ", "we run "),
        (r"\bit is (?=an? (?:\d{4} )?(?-i:[A-Z])\S* (?:(?-i:[A-Z])\S* )?\S*\d)", "; I have "),
        (r"^(?=(?:just )?(?:got|bought|have|own) an? )", "I "),
        (r"^(our [^,;]{3,60} and) (use|run)s\b", r"\1 we \2"),
        (
            r"\b(?:moved|migrated) off (?:of )?([^,;]{2,30}) and (?:on ?to|over to|to)\b",
            r"moved from \1 to",
        ),
        (r"\b(?:these days|nowadays|from now on|now),? (i|we) ", r"; \1 now "),
    )
]
_ASIDE = re.compile(r" ?\(([^()]{0,200})\)")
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


def spell_out(sentence: str) -> list[str]:
    """The sentence and then its asides, without contractions or quotations."""
    sentence = " ".join(sentence.replace("’", "'").split())
    for shorthand, replacement in _REWRITES:
        sentence = shorthand.sub(replacement, sentence)
    parts = [_ASIDE.sub("", sentence), *_ASIDE.findall(sentence)]
    return [part.strip(" -•;,") for part in parts]


def asserted_clauses(sentence: str) -> Iterator[Clause]:
    if report := _REPORTED.search(sentence):
        sentence = sentence[: report.start()]
    if (unsaid := _UNSAID_SUBJECT.match(sentence)) and not _is_gerund_subject(sentence):
        rest = sentence[unsaid.end() :]
        sentence = f"I am {rest[0].lower()}{rest[1:]}"
    subjects = list(_SUBJECT.finditer(sentence))
    ends = [subject.start() for subject in subjects[1:]] + [len(sentence)]
    for subject, end in zip(subjects, ends, strict=False):
        if _is_asserted(sentence, subject):
            for predicate in _NEXT_PREDICATE.split(sentence[subject.end() : end].strip()):
                if _is_settled(predicate):
                    yield Clause(subject[0].lower(), predicate)


def _is_gerund_subject(sentence: str) -> bool:
    """As in "Running a shop is hard" and "Using Chrome, it crashes"."""
    return bool(
        re.match(r"(?i)\w+ing [^,;]{1,60}? (?:is|was|does|did|will|cannot|\w+s the) ", sentence)
    )


def _is_asserted(sentence: str, subject: re.Match[str]) -> bool:
    before = sentence[max(0, subject.start() - _LOOK_BACK) : subject.start()]
    lead = _PAUSE.split(before)[-1]
    verb = sentence[subject.end() : subject.end() + 20]
    doubt = _NOT_ASSERTED.search(f"{lead}{subject[0]}{verb}")
    if doubt and doubt.start() < len(lead):
        return False
    return not _ANOTHER_TIME.search(before[-len(lead) - 25 :])


def _is_settled(predicate: str) -> bool:
    first = _PAUSE.split(predicate, maxsplit=1)[0]
    is_question = predicate.startswith(f"{first}?") and not re.search(r" (?:and|so) ", first)
    return not is_question and not _ANOTHER_TIME.search(re.split(r" (?:and|so) ", first)[0])
