"""Gives each statement the slot and value that decide what it replaces or confirms."""

import re
from collections.abc import Iterable

from wordfreq import zipf_frequency

from anonymization.spelling import fold
from memory_service.tickets.transcript import FactClaim
from workers.extraction.facts.statement import Effect, Statement, Topic

_COUNTING = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING.split(), 1)} | {
    word: str(10 * tens) for tens, word in enumerate(_TENS.split(), 3)
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Customers name a product with or without these, so they don't tell two products apart.
_MAKERS = _words("adobe amazon apache apple google microsoft mozilla ms samsung")
_GENERIC = _words(
    """a an the my our version ver v release lts esr account accounts app application browser
    client cluster computer database db desktop device email framework instance laptop machine
    os pc phone platform runtime shop smartphone software store system tablet"""
)
_TOPIC_WORDS = _words(
    """a an the by via in plan tier subscription package tariff customer user account subscriber
    member membership status seat size people paket paketi tarife"""
)
_PARTS = _words("addon api cli connector firmware plugin sdk smartwatch toolkit")
_EDITIONS = _words("air beta home lite max mini plus pro ultra")
_SPELLINGS = {
    "golang": "go",
    "k8s": "kubernetes",
    "mongo": "mongodb",
    "osx": "macos",
    "postgresql": "postgres",
    "win": "windows",
    "yearly": "annual",
    "annually": "annual",
    "telephone": "phone",
}
_WORD = re.compile(r"\d+(?:\.\d+)+\w*|\.net\b|\w[\w+#]*(?:\.\d+)*")
_LETTERS_THEN_NUMBER = re.compile(r"([^\W\d]*)(\d.*)")


def to_claims(statements: Iterable[Statement], message_id: str) -> list[FactClaim]:
    """Two versions of one thing in one message stand side by side."""
    claims: list[FactClaim] = []
    versions: dict[str, str] = {}
    for statement in statements:
        slot, value = _slot_and_value(statement)
        ended = statement.effect in (Effect.ENDS, Effect.DISPLACES)
        if ended or statement.effect == Effect.REPLACES:
            versions.pop(slot, None)
        elif value and not statement.topic:
            is_second = _differ(versions.setdefault(slot, value), value)
            slot = f"{slot} {value}" if is_second or statement.effect == Effect.ADDS else slot
        if slot:
            claims.append(FactClaim(statement.text, slot, value, message_id, ended))
    return claims


def _slot_and_value(statement: Statement) -> tuple[str, str]:
    if statement.effect == Effect.DISPLACES:
        return fold(statement.value), ""
    if statement.topic:
        return f"{statement.topic}:", _topic_value(statement)
    return _name_and_version(statement.value)


def _differ(version: str, other: str) -> bool:
    return version.partition(".")[0] != other.partition(".")[0]


def terms(value: str) -> list[str]:
    """The words of a text, each in one spelling."""
    folded = re.sub(r"(?<=\w\w)\.?js\b", "", fold(value))
    folded = folded.replace("e-mail", "email").replace("mac os", "macos")
    return [_SPELLINGS.get(term) or NUMBERS.get(term, term) for term in _WORD.findall(folded)]


def _topic_value(statement: Statement) -> str:
    said = terms(statement.value)
    if statement.topic == Topic.TEAM_SIZE:
        said = [term for term in said if term.isdigit()] or said
    return " ".join(term for term in said if term not in _TOPIC_WORDS)


def _name_and_version(thing: str) -> tuple[str, str]:
    """Split "Samsung Galaxy S23 Ultra" into "galaxy s" and "23 ultra".

    A model's letters stay with the name: a Canon R6 is no newer Canon MG3650.
    """
    said = terms(thing)
    said = [term for term in said if term not in _GENERIC] or said[-1:]
    if len(said) > 1 and said[0] in _MAKERS and said[1][0].isalpha():
        said = said[1:]
    for position, term in enumerate(said):
        numbered = _LETTERS_THEN_NUMBER.fullmatch(term)
        if not numbered or not (position or len(numbered[1]) > 1):
            continue
        letters = "" if numbered[1] == "v" else _SPELLINGS.get(numbered[1], numbered[1])
        after = said[position + 1 :]
        # In "Bosch Series 6 dishwasher" only the noun says which product it is.
        nouns = [term for term in after if _is_plain_noun(term, thing)]
        name = [*_product_line(said[:position]), letters, *([] if letters else nouns)]
        version = [numbered[2], *(term for term in after if term not in nouns)]
        return " ".join(filter(None, name)), " ".join(version)
    return " ".join(said), ""


def _product_line(name: list[str]) -> list[str]:
    """A rare word stands without its maker: "Fenix 8" follows "Garmin Fenix 7"."""
    is_rare = len(name) > 1 and name[-1] not in _PARTS and zipf_frequency(name[-1], "en") < 3.2
    return name[-1:] if is_rare else name


def _is_plain_noun(term: str, thing: str) -> bool:
    is_lower = term.isalpha() and term in thing.split() and not thing.islower()
    return is_lower and term not in _EDITIONS
