"""Companies that the ticket doesn't name as the customer's, known by their form or trade."""

from anonymization.patterns.shape import Shape, any_of, is_one_of
from anonymization.spelling import fold
from anonymization.words import cues
from anonymization.words.lexicon import lexicon

LEGAL_FORM = any_of(
    r"inc llc llp ltd gmbh corp corporation plc pty a\.[şs] [şs]ti holdings? b\.v s\.a"
)
_WORD = r"\p{Lu}[\w&'-]{1,30}"
_NAME = rf"(?:(?!The |We |I |Our ){_WORD} (?:& )?){{0,3}}{_WORD}"
_TRADE = any_of(
    """Partners Associates Consulting Logistics Industries Technologies Dental Clinic Hospital
    University College Insurance Sons Academy Accountants Architects Attorneys Solicitors Surveyors
    Bakery Brewery Brewing Catering Roasters Florists Foods Farms Nursery Nurseries Veterinary
    Pharmacy Physio Physiotherapy Opticians Construction Plumbing Roofing Joinery Landscaping Realty
    Lettings Freight Haulage Motors Manufacturing Textiles Outfitters Lojistik Ticaret
    Sanayi Tekstil Gıda İnşaat Turizm Otomotiv Mobilya Nakliyat Mühendislik Danışmanlık Eczanesi"""
)
_MASKED = "<(?:PERSON|REDACTED|ORGANIZATION)>"
_UNGREETED = rf"(?<!\b(?i:{'|'.join(sorted(cues.GREETINGS | cues.THANKS))}|you),? {_MASKED})"

_is_department = is_one_of(
    """support sales billing accounting finance it hr operations security service success resources
    team desk payable"""
)


def _is_private(value: str) -> bool:
    return fold(value).split()[0].rstrip(",") not in lexicon().products


def _is_only_a_name(value: str) -> bool:
    """Where a company is merely likely, a product, a department or a new clause may stand."""
    words, known = fold(value).split(), lexicon()
    return not (
        _is_department(words[-1])
        or value.split()[0].isupper()
        or words[0] in cues.HONORIFICS | cues.TITLES | cues.THANKS
        or known.zipf(words[0], "en") > 5.6
        or any(word in known.products or word in known.namesakes for word in words)
    )


ORGANIZATIONS = (
    # The rest of a name whose rare word is masked
    Shape("ORGANIZATION", rf"{_MASKED} (?:and |& )?(?P<value>{_TRADE}|Group|Labs|Bank)\b"),
    Shape(
        "ORGANIZATION",
        rf"<(?:PERSON|ORGANIZATION)>{_UNGREETED} (?:& )?"
        r"(?P<value>(?:\p{Lu}\p{Ll}{2,30}\b(?![:']) ?){1,3})(?<! )"
        rf"|\b(?P<value>{_WORD}) & (?={_MASKED})",
        _is_only_a_name,
    ),
    Shape("ORGANIZATION", rf"\b{_NAME} {_TRADE}\b", _is_private),
    Shape("ORGANIZATION", rf"\b{_NAME}(?:,? (?=\p{{Lu}})(?i:{LEGAL_FORM})\b){{1,2}}", _is_private),
    # I work at Blue Harbor, "company": "Blue Harbor"
    Shape(
        "ORGANIZATION",
        r"\b(?i:(?:i|we) work (?:at|for)|on behalf of|(?:şirket|firma)i?m(?:[ıi]z)?"
        r"|(?:company|employer|firm|business|organi[sz]ation)(?:[ _]?name)?"
        rf"(?: is| is called|[\"']?[:=]|(?<=(?:our|my) \w+),)) ?[\"']?(?P<value>{_NAME})",
        _is_private,
    ),
    # We're Blue Harbor, Sam from Blue Harbor
    Shape(
        "ORGANIZATION",
        r"(?i:(?:<PERSON>,?|\b(?:we|here|writing|calling)) (?:from|at) |\bwe(?:'re| are) "
        r"|\b(?:i|we) own |\b(?:owner|founder|director) (?:of|at) "
        rf"|\b(?:account|customer|client|tenant)[\"']?[:=] ?[\"'])"
        rf"(?P<value>{_WORD} (?:& )?{_NAME})",
        _is_only_a_name,
    ),
    # People also run software, which is mostly named in everyday words.
    Shape(
        "ORGANIZATION",
        rf"\b(?i:i|we) run (?P<value>{_WORD} (?:& )?{_NAME})",
        lambda value: (
            _is_only_a_name(value) and not all(map(lexicon().is_common, fold(value).split()))
        ),
    ),
)
