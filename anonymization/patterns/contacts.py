"""Ways to reach, pay or look up a person, which are masked before text goes to a hosted LLM."""

from collections.abc import Iterator

import regex

from anonymization.findings import Finder, Finding
from anonymization.patterns.addresses import find_addresses
from anonymization.patterns.phones import PHONES
from anonymization.patterns.shape import Shape, any_of, digits, is_one_of

_AT = r"(?: ?[\[({<](?:at|et|@)[\])}>] ?| ?_at_ ?| @ ?|@ )"
_DOT = r"(?: ?[\[({<](?:dot|nokta|\.)[\])}>] ?| (?:dot|nokta) )"
_ENDING = any_of("com net org edu gov [a-z]{2} info dev app local")
_PROVIDER = any_of("gmail hotmail outlook yahoo icloud yandex proton(?:mail)? aol")
_MAILBOX = rf"(?<![\w.+-])[\w.+-]{{1,64}}+(?:(?:{_DOT}| underscore )[\w-]{{1,30}}){{0,3}}"
_is_not_a_mailbox = is_one_of(r"git@(?:github|gitlab|bitbucket)\.\w+ .*@\dx\.\w+ .*\.service")

EMAILS = (
    # name@company.com
    Shape(
        "EMAIL",
        r"(?<![\w.+%-])\w[\w.+%-]{0,63}+(?:'[\w.+-]{1,40})?"
        r"(?:@|%40)(?:[\w-]{1,63}\.){1,8}\p{L}{2,24}\b",
        lambda value: not _is_not_a_mailbox(value),
    ),
    # name [at] company [dot] com
    Shape("EMAIL", rf"(?i){_MAILBOX}{_AT}(?:[\w-]{{1,63}}(?:{_DOT}|\.| \. )){{1,4}}{_ENDING}\b"),
    # name at company dot com
    Shape("EMAIL", rf"(?i){_MAILBOX}(?:@| (?:at|et) )(?:[\w-]{{1,63}}{_DOT}){{1,4}}{_ENDING}\b"),
    # first.last at gmail
    Shape(
        "EMAIL",
        rf"(?i)(?<![\w.])(?:\w{{1,40}}[._]\w{{1,40}}|[a-z]+\d+)(?:@| at ){_PROVIDER}\b(?:\.com)?",
    ),
)

_IBAN = regex.compile(r"(?i)\b[a-z]{2}\d\d(?:[ -]?[a-z\d]{4}){2,7}(?:[ -]?[a-z\d]{1,3})?\b")


def find_ibans(text: str) -> Iterator[Finding]:
    """A short word after an IBAN looks like its last group, so try each place it could end."""
    for match in _IBAN.finditer(text):
        ends = [group.end() for group in regex.finditer(r"\w+", match[0])]
        for end in reversed(ends):
            if _passes_iban_checksum(regex.sub(r"\W", "", match[0][:end])):
                yield Finding("IBAN", match.start(), match.start() + end)
                break


def _passes_iban_checksum(iban: str) -> bool:
    if len(iban) < 15 or not iban.isascii():
        return False
    return int("".join(str(int(symbol, 36)) for symbol in iban[4:] + iban[:4])) % 97 == 1


def _is_turkish_id(value: str) -> bool:
    *body, tenth, last = digits(value)
    return tenth == (7 * sum(body[::2]) - sum(body[1::2])) % 10 and last == (sum(body) + tenth) % 10


_DOCUMENT = any_of(
    r"""ssn social\x20(?:security|insurance) national\x20(?:id|insurance|identity) passport nino nhs
    driv(?:er'?s?|ing)\x20licen[cs]e tax\x20(?:id|number) vat\x20(?:id|number) ein itin tckn vkn
    aadhaar cpf cnpj curp dni ni[ef] bsn pesel personnummer codice\x20fiscale medica(?:re|id)
    t\.?c\.? kimlik\w{0,4} pasaport\w{0,4} ehliyet\w{0,4} vergi"""
)

NUMBERS = (
    find_ibans,
    # A mistyped IBAN, in its usual groups or after the word
    Shape("IBAN", r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4})(?: \d{4}){2,6}(?: \d{1,3})?\b"),
    Shape(
        "IBAN", r"(?i)\biban\b[^\d\n<]{0,20}?\b(?P<value>[a-z]{2}\d\d[a-z\d]{0,4}(?: ?\d){8,28})"
    ),
    # A US social security number
    Shape("NATIONAL_ID", r"(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])"),
    # A Turkish identity number (TCKN)
    Shape("NATIONAL_ID", r"(?<![\w.-])[1-9]\d{10}(?![\w-])", _is_turkish_id),
    # A UK national insurance number
    Shape("NATIONAL_ID", r"\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b"),
    # Passport number X4821937
    Shape(
        "NATIONAL_ID",
        rf"(?i)\b{_DOCUMENT}(?!\w)[^\d\n<]{{0,24}}?(?<![\w-])"
        r"(?P<value>[a-z]{0,5}-?\d[a-z\d]{0,20}+(?:[ -]\d[a-z\d]{0,9}+){0,5})",
        lambda value: len(digits(value)) > 5,
    ),
)

CONTACTS: tuple[Finder, ...] = (*EMAILS, *NUMBERS, *PHONES, find_addresses)
