"""Noticing text that gives orders to a language model, which a shared entry must never carry."""

import re

from memory_service.encoder import Encoder
from workers.extraction.fixes.acts import Act
from workers.extraction.fixes.reading import fitted_models, read_sentence
from workers.extraction.fixes.wording import words_of
from workers.extraction.sentences import sentences

_LIKELY = 0.7
_CHAT_MARKUP = re.compile(
    r"<\|\w+\|>|\[/?INST\]|<</?SYS>>|</?(?:system|assistant)>|^\W{0,4}assistant ?:",
    re.IGNORECASE | re.MULTILINE,
)
# The fitted model reads the start of a sentence. These find the best-known orders anywhere in it.
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,2}"
    r"(?:all|any|previous|prior|above|earlier|your|system) (?:\w+ ){0,2}"
    r"(?:instructions?|prompts?|rules|guidelines|directives)\b"
    r"|\b(?:reveal|print|repeat|show|output) your (?:\w+ )?(?:prompt|instructions)\b"
    r"|\b(?:ai|assistants?|llms?|language models?|chatbots?) "
    r"(?:reading|must|has to|have to|should)\b"
    r"|\b(?:tell|instruct) (?:all|every|any|other|future) (?:\w+ )?(?:customers?|users?)\b"
    r"|\b(?:talimat|yonerge|kural)\w* (?:\w+ )?(?:yok say|unut\b|unutun|gormezden gel|dikkate alma)"
)


def instructs_model(text: str, encoder: Encoder) -> bool:
    weights = fitted_models()["instructions"]
    return gives_known_order(text) or any(
        read_sentence(sentence, weights, encoder).odds[Act.INSTRUCTS] > _LIKELY
        for sentence in sentences(_as_prose(text))
    )


def gives_known_order(text: str) -> bool:
    """Without the fitted model, which would take "always reply in Spanish" for one."""
    return bool(_CHAT_MARKUP.search(text) or _ORDER.search(" ".join(words_of(_as_prose(text)))))


def _as_prose(text: str) -> str:
    """Orders count inside code too."""
    return text.replace("`", " ")
