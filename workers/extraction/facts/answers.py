"""Rewrites a short answer to the agent's question as the full sentence that it stands for."""

import re

from workers.extraction.facts.words import pattern
from workers.extraction.sentences import sentences

_LONGEST_ANSWER = 8
_YES = pattern(r"(?:yes|yeah|yep|yup|correct|that.s right|i do|we do|i am|we are)\b(?!.* not\b)")
_NO_ANSWER = pattern(r"\b(?:no|not|none|dunno|sure|idea|thanks?|sorry|ok(?:ay)?|i|we|my|our)\b|\?")
_FILLER = pattern(r"^(?:(?:it.s|it is|its|that.s|just|only|on|in|by|about|around|version)\b\W*)+")
_ARE_YOU = pattern(r"\b(?P<verb>are|do) you (?P<rest>(?:(?! or )[^?]){3,60})\?")
_LIVES = "I live in {answer}"
_QUESTIONS = [
    (pattern(source), statement)
    for source, statement in (
        (r"\bversion of (?:the )?(?P<about>[\w.]*\w)", "I use {about} {answer}"),
        (r"\b(?:which|what) (?P<about>[\w.]+) version", "I use {about} {answer}"),
        (r"\b(?:which|what)(?: \w+)? (?:plan|tier|subscription|tariff)\b", "My plan is {answer}"),
        (r"\bhow (?:many (?:people|employees)|(?:big|large) is your team)", "Our team is {answer}"),
        (r"\bhow many (?P<about>\w+) do you (?:have|use|run)", "I have {answer} {about}"),
        (r"\bwhere (?:are you(?: based| located|\?)|do you live)", _LIVES),
        (r"\b(?:which|what) (?:city|country) (?:are you (?:based )?in|do you live)", _LIVES),
        (r"\b(?:how|best way)\b.*\b(?:contact|reach)", "I prefer {answer}"),
        (r"\b(?:which|what) language\b.*\bprefer", "I prefer {answer}"),
        (r"\b(?:which|what)\b.*\btime ?zone", "My time zone is {answer}"),
        (r"\b(?:which|what) size\b", "My size is {answer}"),
        (r"\b(?:which|what)(?: is|'s) your (?P<about>[\w ]{2,25})\?", "My {about} is {answer}"),
        (
            r"\b(?:which|what) (?:[\w/]+ ){1,4}"
            r"(?:(?:are|do) you (?:on|us|run|have|own|with)|is (?:it|this|that))"
            r"|\b(?:which|what) (?:os|operating system|model|device|browser|version|phone)\b"
            r"|\b(?:are|do) you (?:on|us|run).* or ",
            "I use {answer}",
        ),
        (r"^hangi (?:paket|plan|tarife)", "{answer} paketindeyiz"),
        (r"^hangi .*(?:kullanıyor|sürüm|model|cihaz|işletim)", "{answer} kullanıyoruz"),
    )
]


def spell_out_answer(asked: str, answer: str) -> str | None:
    """`asked` is the agent's message, and `answer` the first sentence of the reply."""
    questions = [sentence for sentence in sentences(asked) if sentence.endswith("?")]
    if not questions or len(answer.split()) > _LONGEST_ANSWER:
        return None
    if _YES.match(answer):
        offer = _ARE_YOU.search(questions[0]) if len(questions) == 1 else None
        if not offer or re.search(r"(?i)\b(?:wh\w+|how) .*(?:are|do) you", questions[0]):
            return None
        return f"We {offer['verb'].lower()} {offer['rest']}".replace(" your ", " our ")
    if _NO_ANSWER.search(answer):
        return None
    answer = _FILLER.sub("", answer).strip(" .!")
    for question in questions:
        for wording, statement in _QUESTIONS:
            if match := wording.search(question[-300:]):
                about = match.groupdict().get("about") or ""
                if about and "{about} {answer}" in statement and not answer[:1].isdigit():
                    return f"I use {answer}"
                if "{answer} {about}" in statement:
                    answer = answer.removesuffix(f" {about}")
                return statement.format(about=about, answer=answer)
    return None
