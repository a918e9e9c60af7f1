"""Dates of birth. Other dates and timestamps stay."""

from anonymization.patterns.shape import Shape

_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    r"(?P<value>\d{1,4}[./-]\d\d?[./-]\d{1,4}"
    rf"|{_DAY}[ -](?:of )?\p{{L}}{{3,9}}\.?,?[ -]\d{{2,4}}|\p{{L}}{{3,9}}\.? {_DAY},? \d{{4}}"
    r"|(?:19|20)\d\d(?:\d{4})?)\b"
)

BIRTH_DATES = (
    Shape(
        "BIRTH_DATE",
        r"(?i)(?<![a-z<])(?:born|birth(?:day|[ _]?date)?|d\.?o\.?b|b-?day|do[ğg]um)(?![a-z])"
        rf"[^\d\n<]{{0,30}}?\b{_DATE}",
    ),
    Shape(
        "BIRTH_DATE",
        rf"(?i)\b{_DATE}(?:'?\w{{2,3}})? (?:do[ğg]um|do[ğg]d|is my (?:birth|date of b))",
    ),
)
