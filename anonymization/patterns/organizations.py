"""Companies that the ticket doesn't name as the customer's, known by their form or trade."""

from anonymization.patterns.shape import Shape, any_of
from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon

LEGAL_FORM = any_of(
    r"inc llc llp ltd gmbh corp corporation plc pty a\.[şs] [şs]ti holdings? b\.v s\.a"
)
_NAME = r"(?:(?!The |We |I |Our )\p{Lu}[\w&'-]{1,30} (?:& )?){0,3}\p{Lu}[\w&'-]{1,30}"


def _is_private(value: str) -> bool:
    return fold(value).split()[0].rstrip(",") not in lexicon().products


_TRADE = any_of(
    """Partners Associates Consulting Logistics Industries Technologies Dental Clinic Hospital
    University College Insurance Sons Lojistik Ticaret Sanayi"""
)

ORGANIZATIONS = (
    Shape(
        "ORGANIZATION", rf"<(?:PERSON|REDACTED)> (?:and |& )?(?P<value>{_TRADE}|Group|Labs|Bank)\b"
    ),
    Shape("ORGANIZATION", rf"\b{_NAME} {_TRADE}\b", _is_private),
    Shape("ORGANIZATION", rf"\b{_NAME}(?:,? (?=\p{{Lu}})(?i:{LEGAL_FORM})\b){{1,2}}", _is_private),
    Shape(
        "ORGANIZATION",
        r"\b(?i:(?:i|we) work (?:at|for)|(?:company|employer|firm)(?: name)?(?: is| is called|:)"
        rf"|on behalf of|<PERSON>,? (?:here )?(?:from|at)) (?P<value>{_NAME})",
        _is_private,
    ),
)
