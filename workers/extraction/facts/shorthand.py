"""Rewrites an English sentence into the few plain shapes that the grammar reads."""

import re

from workers.extraction.facts.words import pattern

_CONTRACTIONS = (
    (r"\bi'm\b|\bim(?= (?:on|in|an?|not|using|running|based)\b)", "I am"),
    (r"\b(i|we)'re\b", r"\1 are"),
    (r"\b(i|we)'?ve\b", r"\1 have"),
    (r"\b(i|we)'d\b", r"\1 would"),
    (r"\b(i|we)'ll\b", r"\1 will"),
    (r"\b(it|that|there)'s\b", r"\1 is"),
    (r"\b(my \w+)'s (?=an? )", r"\1 is "),
    (r"\b(?:can'?t|won'?t)\b", "cannot"),
    (r"\b(do|does|did|is|are|was|have|has|could|would)n'?t\b", r"\1 not"),
)
_NOISE = (
    # A quotation of four words or more is an error message or someone else's speech.
    (r'["“`](?:[^"“”`\s]+ ){3}[^"“”`]{0,300}["”`]', ";"),
    (r'["“”`*]', ""),
    (r",? ?\(?\b(?:32|64)[ -]?bits?\b\)?", ""),
    (r"\bif (?:it|that|this) (?:helps|matters)\b", ","),
)
_VERSIONS = (
    (r"\bversion (\d[\w.]{0,20}) of (?:the |your )?(\w[\w.]{0,30}\w)", r"\2 \1"),
    (r"(?<=\w) \((?:v|version )?(\d+\.[\d.]+)\)", r" \1"),
    (r"(?<=\w)(?<! on| to|ing)(?<! use| run),? (?:version|ver\.?|v\.?):? (?=\d)", " "),
)
_CHANGE = "(?:upgrade|migration|switch|move)"
_CHANGING = "(upgrad|updat|mov|switch|migrat)ing"
_CHANGES = (
    (rf"\b(?:after|since) {_CHANGING}\b", r"; I \1ed"),
    (rf"\b(?:finished|completed|done) {_CHANGING}\b", r"\1ed"),
    (rf"\b(?:finished|completed|made) (?:the|our) {_CHANGE}\b", "migrated"),
    (rf"^(?:the|our) {_CHANGE} (.{{4,60}}) (?:is (?:done|complete)|went well)", r"we migrated \1"),
    (r"\b(?:moved|migrated) off ([^,;]{2,30}) and (?:on ?|over )?to\b", r"went from \1 to"),
    (r"\b(?:these days|nowadays|from now on|now),? (i|we) ", r"; \1 now "),
)
_CAPITAL = "(?-i:[A-Z])"
_SUBJECTS = (
    (r"(?:^|(?<=, ))as (an? [\w -]{3,30}?),? (?=I\b|we\b)", r"I am \1, "),
    (rf"^the (?=team |\w+ (?:is (?:written|built|hosted|running)|runs|is an? {_CAPITAL}))", "our "),
    (rf"^the (?=\w+ is (?:{_CAPITAL}\S* ){{1,2}}\d+\.\d)", "our "),
    (r"^((?:\S+ ){1,3})is (?=my |our )(\w+ [a-z ]{2,25})\.?$", r"\2 is \1"),
    (r"^((?:\S+ ){1,2})(?:handles|powers|hosts) (?:my|our) ", r"we use \1for "),
    (r"^our (?:office|shop|store|kitchen|warehouse|building|home|site) has ", "we have "),
    (r"(?<=\bwe )(?:have|keep) (?:my|our|all) [a-z ]{3,20} (?:in|on|with) (?=(?-i:[A-Z]))", "use "),
    (r"^(?:most|all|both) (?:of )?(?=our |my )", ""),
    (r"^(?=headcount |team size )", "our "),
    (rf"\b((?:my|our) \w+), (?=(?:an? )?{_CAPITAL}[^,]{{2,40}},)", r"\1 is "),
    (r"\b(i|we) do not (\w+) [^,;]{2,30}, (?:only|just) ", r"\1 \2 "),
    (r"^everything (?:runs|is hosted|is running) ", "we run "),
    (rf"\bit is (?=(?:an?|the) (?:\d{{4}} )?(?:i?{_CAPITAL}\S* ){{1,3}}\S*\d)", "; I have "),
    (r"^(?=(?:just )?(?:got|bought|have|own) an? )", "I "),
    (r"^(our [^,;]{3,60} and) (use|run)s\b", r"\1 we \2"),
)
_REWRITES = [
    (pattern(source), replacement)
    for source, replacement in _CONTRACTIONS + _NOISE + _VERSIONS + _CHANGES + _SUBJECTS
]
_ASIDE = re.compile(r" ?\(([^()]{0,200})\)")


def spell_out(sentence: str) -> list[str]:
    """The sentence, and then each aside that it held in brackets."""
    sentence = " ".join(sentence.replace("’", "'").split())
    for shorthand, replacement in _REWRITES:
        sentence = shorthand.sub(replacement, sentence)
    parts = [_ASIDE.sub("", sentence), *_ASIDE.findall(sentence)]
    return [part.strip(" -•;,") for part in parts]
