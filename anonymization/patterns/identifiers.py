"""Order, account, tenant and device ids, as opposed to error codes, versions and sizes."""

import regex

from anonymization.patterns.keys import looks_random
from anonymization.patterns.passwords import is_technical
from anonymization.patterns.shape import Shape, any_of, digits, is_one_of
from anonymization.spelling import fold, parts
from anonymization.words.lexicon import lexicon

_THING = any_of(
    r"""order account acct tenant customer client invoice ticket case serial s/?n subscription
    member(?:ship)? policy tracking reference ref confirmation booking reservation transaction
    payment receipt contract licen[cs]e imei iccid vin workspace org(?:ani[sz]ation)? employee badge
    patient student user merchant rma po shipment parcel routing sort\x20code service\x20tag
    asset\x20tag claim loan mortgage meter staff voucher waybill awb mrn bsb sicil\w{0,3}
    poli[çc]e\w{0,3} rezervasyon\w{0,3} bilet\w{0,3} dosya(?=\x20n)
    sipari[şs]\w{0,5} hesa[bp]\w{0,5} m[üu][şs]teri fatura\w{0,4} seri
    abone\w{0,4} takip kargo [üu]ye(?:lik)? s[öo]zle[şs]me talep"""
)
_LABEL = any_of(r"ids? no\.? nr\.? num number code ref kodu\w{0,2} numara\w{0,5} \#")
_CODE = (
    r"(?P<value>(?:[A-Z]{2,4} (?=\d{3}[ \d]\d?))?(?:\d\d/)?\w[\w-]{2,60}+"
    r"(?:(?:/[A-Z\d]{1,8}\b){1,3}+|(?: \d{3,6}\b)++)?)(?![.:]\d)"
)
_PLATE = r"(?P<value>[A-Z\d]{1,8}+(?:[ -][A-Z\d]{1,4}\b){0,3})\b"
_PLACE = any_of(
    r"""tenant workspace org(?:ani[sz]ation)? company bucket subdomain realm namespace project
    cluster account customer host(?:name)? server instance machine computer laptop ssid"""
)
_TECHNICAL_CUE = any_of(
    r"""err(?:or|no)?s? codes? status exception bugs? issues? pr build version release revision
    commit sha\d* md5 hash digest checksum patch update model firmware driver ports? limit size
    timeout max\w* bytes offset timestamp epoch event pid line rfc clsid hata\w{0,4}
    s[üu]r[üu]m\w{0,3} kb cve article part rule process sequence"""
)
_NOT_TECHNICAL = (
    rf"(?<!(?i:(?<![a-z]){_TECHNICAL_CUE})(?: (?:is|was|of|to|id|ID|no|kodu|number))?\W{{1,4}})"
)
# What a program answers with is an error code, if it is as short as one.
_NOT_AN_ERROR = (
    r"(?!(?<=\b(?:gets?|getting|gives|giving|throws|raises|returns|logs|fail(?:s|ed|ing) with) )"
    r"[A-Z]{1,4}-?\d{4,6}(?:-\d\d?)?(?![\w-])|[\w-]{6,12} (?:error|hata))"
)
_UNIT = any_of(
    r"""[kmgt]i?b bytes? bits? ms ns seconds? milliseconds? rows? records? items? messages? e?mails?
    files? lines? times? requests? tokens? characters?"""
)

_is_public_code = is_one_of(
    r"""0x[\da-f]{1,16}l? e[_-]?\d{1,5}(?:-\d+)*
    (?:cve|cwe|ghsa|kb|ms|rfc|iso|iec|ieee|ora|pls|tns|sql(?:state)?|aadsts|ts|cs)[\d_-].*
    (?:bug|msb|lnk|nu|ca|sc|err|error|errno|nist|http|utf|cp|windows|win|sha|aes|rsa|pep|jsr)[_-]?\d[\d-]*
    v\d[\w-]* \d+x\d+ \d+(?:[kmgt]i?b|[kmg]?hz|[kmg]?bps|ms|px|[smhdkp]|mah|rpm|st|nd|rd|th)
    (?:19|20)\d\d-?[01]\d-?[0-3]\d(?:[t_-]?\d{2,6}z?)? i[3579]-\d{4,5}\w{0,2} .*kb\d{6,7}.*
    [a-z]{2,3}-[a-z]+-\d[a-z]? 800[\da-f]{5} c0000[\da-f]{3}"""
)
_is_infrastructure = is_one_of(
    """prod production staging stage dev development test qa default main master primary replica
    my your our the new old example sample demo name id app api web db data system public private
    kube local backup backups logs assets uploads side level wide specific based only owner admin"""
)


def _is_code(value: str) -> bool:
    is_year = regex.fullmatch(r"(?:19|20)\d\d", value)
    return len(digits(value)) > 1 and len(value) > 3 and not (is_year or _is_public_code(value))


def _is_arbitrary_number(value: str) -> bool:
    """Limits are round, in tens or in twos, and Unix times begin with 1."""
    number = int(value)
    is_round = any(number % step in (0, step - 1) for step in (1000, 1024))
    is_time = regex.fullmatch(r"1[4-9]\d{8}(?:\d{3})?", value)
    return not (is_round or is_time or _is_public_code(value))


def _is_opaque(value: str) -> bool:
    """Long runs of digits, or letters and digits in no order. Model numbers are shorter."""
    if _is_public_code(value) or not digits(value):
        return False
    for piece in regex.split("[_-]", value):
        changes = len(regex.findall(r"\d\p{L}|\p{L}\d", piece))
        if piece.isdecimal() and len(piece) > 4 and not _is_arbitrary_number(piece):
            continue
        if regex.search(r"\d{5}", piece) and not piece == value == "".join(map(str, digits(piece))):
            return True
        if (
            len(piece) > 7
            and changes > 2 - (len(piece) > 9)
            and (piece.isupper() or looks_random(piece))
        ):
            return True
    return (
        bool(regex.fullmatch(r"[A-Z]{2,5}(?:-[A-Z\d]{2,6}){2,}", value)) and len(digits(value)) > 5
    )


def _is_own_name(value: str) -> bool:
    """Whether a slug is more than everyday words, as `acme-prod` is and `read-only` isn't."""
    words = [fold(part[0]) for part in parts(value)]
    own = [word for word in words if len(word) > 2 and not _is_infrastructure(word)]
    known = lexicon()
    if any(not known.is_common(word) and word not in known.software for word in own):
        return not (value.isalpha() and (known.is_ordinary(words[0]) or known.is_typo(words[0])))
    staged = regex.search(r"(?i)[_-](?:prod|production|staging|\d{2,})\b", value)
    return bool(staged) and not _is_public_code(value) and not set(words) & known.products


def _is_chosen(value: str) -> bool:
    return not all(map(_is_infrastructure, regex.split("[_.-]", value))) and (
        value.lower() not in lexicon().products
    )


# These are masked inside links to public sites too.
ACCOUNT_IDS = (
    # cus_Nf83kLq02Z, org-7Hq2xLw9
    Shape(
        "ID",
        r"\b(?:cus|acct|sub|ch|pi|pm|in|evt|req|txn|tok|card"
        r"|seti|cs|re|org|usr|user|ws|team|ten|ord)"
        r"[_-](?:(?:live|test)_)?[A-Za-z\d]{8,}\b",
        lambda value: looks_random(tail := regex.split("[_-]", value)[-1]) or len(digits(tail)) > 1,
    ),
    # The account in an AWS resource name
    Shape("ID", r"arn:aws[\w-]{0,9}:[\w-]{1,30}:[\w-]{0,20}:(?P<value>\d{12})"),
)

IDENTIFIERS = (
    # order no. 48213, account_id=A-1043
    Shape(
        "ID",
        rf"(?i)(?<![a-z]){_THING}(?:[ _-]?{_LABEL}){{0,2}}[\"']?"
        r"(?: is| was)?(?: ?[:=#] ?| )[\"'`#]?"
        rf"(?-i:{_CODE})(?! {_UNIT}\b)",
        _is_code,
    ),
    # Device ID 8F2A-11C9, prescription number 6620418
    Shape(
        "ID",
        rf"\b(?=[IiNn])(?<=\w ){_NOT_TECHNICAL}(?i:id|number|n[or][.:]|numara\w{{0,5}})"
        rf"(?: is|:)? {_CODE}(?! {_UNIT}\b)",
        _is_code,
    ),
    # /srv/customers/initech
    Shape(
        "ID",
        r"/(?:customers?|clients?|tenants?|orgs?|organizations?|accounts?|workspaces?)/"
        r"(?P<value>\w[\w-]{2,62}+)(?!\.\w)",
        lambda value: _is_own_name(value) and not lexicon().is_known(fold(value)),
    ),
    # 48213 numaralı sipariş
    Shape("ID", rf"(?i)(?<![\w-]){_CODE} (?:numaral[ıi]|no'?lu)\b", _is_code),
    # The card ending in 4242
    Shape(
        "ID",
        r"(?i)\b(?:(?:ending|(?<=card )ends)(?: in| with)?|ends (?:in|with)"
        r"|last (?:4|four)\D{0,14}) "
        r"(?P<value>\d{4})\b",
    ),
    # The card's expiry date
    Shape(
        "ID",
        r"(?i)\b(?:exp(?:iry|ires|iration)?\.?(?: date)?|skt)(?: is|:)? "
        r"(?P<value>[01]\d/(?:20)?\d\d)\b(?!/)(?:(?<=card.{0,80})|(?=.{0,20}\bcv[vc]))",
    ),
    # 4242 ile biten kart
    Shape("ID", r"(?i)\b(?P<value>\d{4}) ile biten"),
    # A serial number or booking code, which may have no digit
    Shape(
        "ID",
        rf"(?i)\b(?:(?:serial|s/n|service tag|pnr|locator|reference|booking)(?: {_LABEL})?"
        rf"|{_THING} {_LABEL})(?: is|:)? "
        r"(?-i:(?![A-Z]{8,}\b)(?P<value>[A-Z\d][A-Z\d-]{4,30}))\b",
        lambda value: not (lexicon().is_known(fold(value)) or _is_public_code(value)),
    ),
    # INV-20931
    Shape("ID", r"\b(?:ORD|INV|ACCT?|CUST?|TKT|RMA|SUB|TXN|REF|CASE|EMP|PO|SIP)[_#-]?\d[\w-]{2,}"),
    # A UUID
    Shape(
        "ID",
        rf"(?<![\da-fA-F])(?=[\da-fA-F]{{8}}-){_NOT_TECHNICAL}"
        r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}",
    ),
    # C02XK1ABJG5H, KX-88213
    Shape(
        "ID",
        rf"(?<![\w-])(?=[\w-]{{0,60}}\d)(?<!\d\.|#){_NOT_TECHNICAL}{_NOT_AN_ERROR}"
        r"\w[\w-]{5,200}+",
        _is_opaque,
    ),
    # A long number that is no limit or time
    Shape(
        "ID",
        rf"(?<![\w-])(?=\d{{7}})(?<!\d[.,]){_NOT_TECHNICAL}\d{{7,200}}+"
        rf"(?![\w-]|\.\d| ?(?i:{_UNIT})\b)",
        _is_arbitrary_number,
    ),
    # #100482
    Shape("ID", rf"#(?<=(?<![\w&]){_NOT_TECHNICAL}#)(?<!: ?#)(?P<value>\d{{5,30}})\b"),
    # The workspace initech-eu
    Shape(
        "ID",
        rf"(?i)(?<![a-z]){_PLACE}(?:[ _-]?(?:id|name|slug))?[\"']?"
        r"(?: is| called| named)?(?: ?[:=] ?| )"
        r"[\"'`]?(?P<value>\w++(?:[_-]\w++){1,6})(?![.(]\w)",
        _is_own_name,
    ),
    # The wifi is called Pretty Fly
    Shape(
        "ID",
        r"\b(?i:ssid(?: is|:)?|(?:wi-?fi|network) (?:name(?: is|:)?|(?:is )?(?:called|named))) "
        r"[\"']?(?P<value>\p{Lu}[\w'-]{2,31}+(?: [\p{Lu}\d][\w-]{0,30}){0,3})",
        _is_chosen,
    ),
    # tenant=initech, s3://initech-logs
    Shape(
        "ID",
        r"(?i)(?:(?<![a-z])(?:tenant|workspace|org|organi[sz]ation|company|subdomain|customer"
        r"|account(?=_?name))"
        r"(?:[_-]?(?:id|name|slug))?[\"']?(?:=[\"']?|: ?[\"'])|--(?:tenant|org|workspace|customer) "
        r"|\b(?:s3a?|gs)://|arn:aws:s3:::)(?P<value>\w[\w-]{2,62}+)(?![.(]\w)",
        _is_chosen,
    ),
    # kubectl -n initech
    Shape(
        "ID",
        r"(?: -n|--(?:namespace|project|context|profile))[ =](?P<value>\w[\w-]{2,62})",
        _is_own_name,
    ),
    # initech_prod
    Shape(
        "ID",
        r"(?<![\w.-])(?P<value>[a-z]{3,20}+)[_-](?:prod|production|staging)\b",
        lambda value: _is_chosen(value) and not lexicon().is_common(value),
    ),
    # An issue in a private tracker
    Shape("ID", r"<HOST>/browse/(?P<value>[A-Z]{2,10}-\d+)"),
    # A browser or mail profile's folder starts with eight random characters.
    Shape(
        "ID",
        r"\b(?P<value>(?!x{8})[a-z\d]{8})\.default\b",
        lambda value: not lexicon().is_known(value),
    ),
    # A number plate, after or before the word
    Shape(
        "ID",
        rf"\b(?i:plaka\w{{0,5}}|plate|reg(?:istration|o)?)(?i: {_LABEL})?(?: is|:)? {_PLATE}"
        rf"|\b(?=\d\d){_PLATE} plaka",
        lambda value: len(value) > 4 and digits(value) and not is_technical(value.replace(" ", "")),
    ),
    # Fluffy2019, near the word "password"
    Shape(
        "SECRET",
        r"\b\p{Lu}\p{Ll}{2,20}[._-]?\d{2,6}\b"
        r"(?i:(?=.{0,80}(?:password|şifre|parola))|(?<=(?:password|şifre|parola).{0,100}))",
        lambda value: (
            fold(parts(value)[0][0]) not in lexicon().products and not is_technical(value)
        ),
    ),
    # Latitude and longitude
    Shape("ID", r"(?<![\w.])-?\d{1,2}\.\d{4,8}, ?-?\d{1,3}\.\d{4,8}\b"),
    # A badge or house number after a name
    Shape("ID", r"<PERSON>\.? (?P<value>\d{3,6})\b(?![.:/-]\d)", _is_code),
)
