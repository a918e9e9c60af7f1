"""Companies that the ticket doesn't name as the customer's, known by their legal form."""

from anonymization.patterns.shape import Shape, any_of
from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon

LEGAL_FORM = any_of(
    r"inc llc llp ltd gmbh corp corporation plc pty a\.[şs] [şs]ti holdings? b\.v s\.a"
)
_NAME = r"(?:(?!The |We |I |Our )\p{Lu}[\w&'-]{1,30} (?:& )?){0,3}\p{Lu}[\w&'-]{1,30}"


def _is_private(value: str) -> bool:
    return fold(value).split()[0].rstrip(",") not in lexicon().products


ORGANIZATIONS = (
    Shape("ORGANIZATION", rf"\b{_NAME}(?:,? (?=\p{{Lu}})(?i:{LEGAL_FORM})\b){{1,2}}", _is_private),
    Shape(
        "ORGANIZATION",
        r"\b(?i:(?:i|we) work (?:at|for)|(?:company|employer|firm)(?: name)?(?: is| is called|:)"
        rf"|on behalf of|<PERSON>,? (?:here )?(?:from|at)) (?P<value>{_NAME})",
        _is_private,
    ),
)
