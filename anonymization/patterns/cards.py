"""Payment card numbers and their security codes."""

from collections.abc import Iterator

import regex

from anonymization.findings import Finding
from anonymization.patterns.shape import Shape, digits

_GROUPED = (
    r"\d{4}(?P<gap> {1,2}|[.-]| - |\n)(?:\d{4}(?P=gap)\d{4}(?P=gap)\d{4}|\d{6}(?P=gap)\d{4,5})"
)
_NUMBER = regex.compile(rf"(?=[2-6])(?<![\w/+]|\d[.-])(?:{_GROUPED}|\d{{13,19}})(?!\w|-\d)")
_CALLED_SOMETHING_ELSE = regex.compile(
    r"(?i)(?<=\b(?:order|tracking|imei|serial|invoice|sipariş|takip)\W{0,3}"
    r"(?:(?:id|no|number|numaras[ıi]|is)\W{1,3}){0,2}|\b[a-z]{2}\d\d(?: \w{4}){0,3} )"
)


def passes_luhn(value: str) -> bool:
    backwards = digits(value)[::-1]
    doubled = sum(sum(divmod(2 * digit, 10)) for digit in backwards[1::2])
    return (sum(backwards[::2]) + doubled) % 10 == 0


def find_card_numbers(text: str) -> Iterator[Finding]:
    """One number in ten passes the checksum by chance, so a labelled order number is spared."""
    for match in _NUMBER.finditer(text, overlapped=True):
        if passes_luhn(match[0]) and not _CALLED_SOMETHING_ELSE.match(text, match.start()):
            yield Finding("CARD", *match.span())


CARDS = (
    find_card_numbers,
    # A mistyped number is nearly the real one, so beside the word "card" no checksum is asked.
    Shape(
        "CARD",
        r"(?i)\b(?:card|cc|visa|mastercard|amex|maestro|kart\w{0,6})\b[^\d\n<.]{0,24}"
        r"(?<!(?:order|invoice|account|tracking)\D{0,12})(?<![\w-])"
        r"(?P<value>(?!(?:19|20)\d\d-\d\d-)\d(?:[ -]?\d){11,18})\b",
    ),
    Shape(
        "SECRET",
        r"(?i)\b(?:cv[vc]2?|(?:security|güvenlik) (?:code|kodu\w{0,3}))(?: is| was|\W){1,4}"
        r"(?P<value>\d{3,4})\b",
    ),
)
