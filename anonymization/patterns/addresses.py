"""Street addresses. Formats vary too much to match whole, so we find a sure part and grow it."""

from collections.abc import Iterator
from itertools import islice

import regex

from anonymization.findings import Finding
from anonymization.patterns.shape import any_of, is_one_of

_SURE_STREET = "street road avenue ave boulevard blvd lane terrace crescent highway parkway plaza"
_STREET = any_of(
    f"""{_SURE_STREET} st str rd dr ln ct hwy pkwy drive court place way square close circle trail
    gardens grove row walk loop alley mews park hill heights quay"""
)
_STREET_FIRST = any_of(
    r"""rue avenue avenida av\. avda\.? calle carrer paseo plaza rua praça travessa via viale vicolo
    piazza corso strada chemin allée boulevard quai ul\. ulica trg λεωφόρος"""
)
_STREET_LAST = any_of(
    r"""stra(?:ss|ß)e str\. gasse weg platz allee straat laan gracht plein vej gade veien vegen
    vägen gatan? katu kuja vegur braut str(?:ae|æ)ti utca út u\. tér rkp\. ulica cesta"""
)
_TURKISH_STREET = any_of(
    r"""mahallesi mah\.? mh\.? caddesi cadde cad\.? cd\. soka[ğg][ıi] sokak sok\.? sk\. bulvar[ıi]
    blv\."""
)
_LEADS_TO_ADDRESS = any_of(
    r"""address(?:\x20[^\n.:]{1,40}?)?(?:\x20is|\x20to|:) adres\w{0,5}:? located\x20(?:at|on|in)
    (?:live[sd]?|living|resides?|stay(?:ing)?)\x20(?:at|on|in) moved\x20to
    (?:ship|deliver|return|sen[dt]|mail|post)\w{0,3}(?:\x20\w+){0,3}\x20to
    (?:office|store|shop|warehouse|station|house|home|building)s?\x20(?:is|are)\x20(?:at|on|in)
    (?:meet\x20\w+|arrived|pick\w{0,2}\x20up)\x20at side\x20of"""
)
_NAME = r"\p{Lu}[\p{L}'.-]{1,30}"
_NUMBER = r"\d{1,6}[A-Za-z]?"
_NOT_A_STREET = any_of("google hard usb flash disk one network shared local external test office")

_ANCHORS = regex.compile(
    "|".join(
        [
            # 742 Maple Ridge Drive
            rf"\b{_NUMBER},? (?:(?:{_NAME}|[NSEW]|\d+[a-z]{{2}}) ){{1,4}}"
            rf"(?<!(?i:{_NOT_A_STREET}) )(?=\p{{Lu}})(?i:{_STREET})\b",
            # 55 elm street
            rf"\b{_NUMBER} (?:(?!(?:the|a|of|to|in|on) )\w{{2,20}} ){{1,3}}"
            rf"(?i:{any_of(_SURE_STREET)}|st|rd)\b",
            # Rue de la Gare, Via Roma 12
            rf"\b(?=\p{{Lu}}|ul|rue)(?i:{_STREET_FIRST}) (?<!Via )"
            rf"(?:\p{{Ll}}{{1,5}} ){{0,2}}{_NAME}",
            rf"\bVia (?:{_NAME} ){{1,3}}\d{{1,3}}(?=,|\n)",
            # Lindenstraße 14
            rf"\b\p{{L}}{{3,30}}[ -]?(?i:{_STREET_LAST}) {_NUMBER}\b",
            # Gül Sokak No: 12
            rf"\b[\w.]{{2,30}} (?i:{_TURKISH_STREET})(?=[ ,][^\n]{{0,60}}\d)(?<!\d\d sokak)",
            # Apt. 5B, P.O. Box 12, APO AE 09012
            rf"\b(?<!(?i:{_NOT_A_STREET}|security|cipher) )"
            r"(?i:apt\.?|apartment|suite|daire:?) #?\d{1,4}[A-Za-z]?\b(?!\.\d)",
            rf"\b(?i:flat|unit|house|plot|villa|blk) {_NUMBER}"
            r"(?=, (?:\d{1,4} )?\p{Lu}\p{Ll})",
            r"\b(?i:p\.? ?o\.? box|postbox|postfach|(?:psc|unit) \d{1,5},? box) \d+",
            r"\b(?i:[adf]po a[aep]) \d{5}",
            # Columbus, OH 43215, and other postcodes
            rf"\b{_NAME}, ?[A-Z]{{2}}(?<!KB|OS) \d{{5}}\b",
            rf"\b{_NAME}, (?:{_NAME} ){{1,2}}"
            r"(?<!(?i:error|code|port|build|bug|id) )\d{5,6}(?=[.,]?$|\n)",
            r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?<![GT]B)|[A-Z]\d[A-Z] \d[A-Z]\d)\b",
            r"\b(?i:zip|zip ?code|post ?code|postal code|posta kodu)(?: is|:)? \K\d{4,6}\b",
            rf"\b(?i:the corner of)(?= (?:\d+ ){{0,2}}{_NAME}| \S+ \S+ (?:\S+ )?and )(?! the )",
        ]
    )
)
_AFTER_LEAD = regex.compile(rf"\b(?i:{_LEADS_TO_ADDRESS})\s{{1,8}}(?=[\p{{Lu}}\d]|\p{{L}}+ \d)")
_NEXT_WORD = regex.compile(r"(?P<gap>[ ,.)]{0,3}\n?[ ,>?*/#:(-]{0,6})(?P<word>\w[\w∆'’-]{0,40}+)")
_LAST_WORD = regex.compile(
    r"(?r)(?<![\w<])(?P<word>\w[\w∆'’-]{0,40})(?P<gap>[ ,.]{0,3}\n?[ ,>?*/]{0,6})"
)
_LOOKS_LIKE_STREET = regex.compile(
    rf"^{_NUMBER},? (?:\d+ )?{_NAME} |"
    rf"(?:{_NAME} (?:\S+ ){{0,2}}{_NAME}|\p{{Ll}}{{7}}\.?) \d{{1,5}}\b(?!\.\d)"
)
_NOT_POSTAL = regex.compile(
    r"(?i)\b(?:windows|win|office|outlook|microsoft|thunderbird|version|server|port|error|folders?"
    r"|ubuntu|node|java|python|[kmgt]b|am|pm)\b|\d\.\d"
)
_MOST_WORDS = 16

_is_particle = is_one_of(
    f"""de del della di da do dos das du des la le les el al van von der den am im an na nad pod
    upon y e u ul no nr kat blok apt suite unit floor box {_STREET_FIRST} {_STREET_LAST}
    {_STREET}"""
)
_is_prose = is_one_of(
    """i i'm i'll we you he she it it's they my our your his her the a this that is are was were be
    to at in on for from with by or but so if as not please thanks thank hi hello dear call phone
    tel email e-mail mobile fax address adres\\w* ship send order name last next after before has
    have had will can could would and of when because since instead now today yesterday regards
    ve ama için bu lütfen olarak yeni teslimat"""
)


def find_addresses(text: str) -> Iterator[Finding]:
    reached = 0
    for anchor in _ANCHORS.finditer(text):
        if anchor.end() > reached:
            uncased = anchor[0].islower() and text[anchor.end() : anchor.end() + 30].islower()
            start = _grow(anchor.start(), _words_before(text, anchor.start()), uncased)
            reached = _grow(anchor.end(), _words_after(text, anchor.end()), uncased)
            yield Finding("ADDRESS", start, reached)
    for lead in _AFTER_LEAD.finditer(text):
        end = _grow(lead.end(), _words_after(text, lead.end()), uncased=False)
        phrase = text[lead.end() : end]
        if _LOOKS_LIKE_STREET.search(phrase) and not _NOT_POSTAL.search(text, lead.end(), end + 2):
            yield Finding("ADDRESS", lead.end(), end)


def _belongs(word: str, uncased: bool) -> bool:
    if len(word) == 2 and word.isupper():
        return True
    return not _is_prose(word) and (uncased or not word[0].islower() or _is_particle(word))


def _ends_sentence(word: str, gap: str) -> bool:
    """A full stop after a short word marks an abbreviation or an ordinal: "Apt.", "12."."""
    return "." in gap and len(word) > 3


def _words_after(text: str, position: int) -> Iterator[tuple[str, int]]:
    previous = regex.split(r"\W", text[max(position - 9, 0) : position])[-1]
    while (match := _NEXT_WORD.match(text, position)) and not _ends_sentence(
        previous, match["gap"]
    ):
        previous, position = match["word"], match.end()
        yield previous, position


def _words_before(text: str, position: int) -> Iterator[tuple[str, int]]:
    while match := _LAST_WORD.match(text, max(position - 60, 0), position):
        if _ends_sentence(match["word"], match["gap"]):
            return
        position = match.start()
        yield match["word"], position


def _grow(edge: int, words: Iterator[tuple[str, int]], uncased: bool) -> int:
    """Move an edge over the words that fit, stepping over one stray word between two that do."""
    previous, stray = "", ""
    for word, position in islice(words, _MOST_WORDS):
        if _belongs(word, uncased):
            # A long stray is a street's type only beside a house number: "Stensås terrasse 38".
            if len(stray) > 4 and not (word[0].isdecimal() or previous[:1].isdecimal()):
                break
            if stray and len(word) > 2 and word.isalpha() and word.isupper():
                break
            edge, previous, stray = position, word, ""
        elif stray or (_is_prose(word) and word not in ("and", "of")):
            break
        else:
            stray = word
    return edge
