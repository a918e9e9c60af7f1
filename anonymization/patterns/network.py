"""IP and MAC addresses. Those that are the same on every network stay."""

import ipaddress

from anonymization.patterns.shape import Shape, any_of, is_one_of

_is_everyones = is_one_of(
    r"""8\.8\.[48]\.[48] 1\.[01]\.[01]\.1 9\.9\.9\.9 208\.67\.22[02]\.22[02] 1\.2\.3\.4 255\..*
    192\.168\.[01]\.(?:0|1|254) 10\.0\.0\.1 10\.0\.2\.2 172\.17\.0\.1 169\.254\.169\.254
    .*\.0\.0 0\..* f[cde][08]0::1?"""
)

_ROLE = any_of(
    "web db app srv server sql vm dc fs nas ws wks pc lt nb laptop fw gw sw rtr ap lb node prod"
)

# Four-part versions follow a telling word, or a product's name while all their parts are small.
_NOT_A_VERSION = (
    r"(?<!(?i:version|ver\.?|build|firmware|driver|release|sürümü?)(?: is)?[ :=\"]{1,2})"
    r"(?<!(?i:(?:up|down)grad\w{1,3} (?:\S{1,30} ){0,3}(?:to|from)) )"
    r"(?!(?<=(?:\w \p{Lu}\p{Ll}\w{1,20}|(?i:(?:updat\w{1,3}|back) to|installed)) )"
    r"(?!10\.)1?\d{1,2}\.[12]?\d\.[12]?\d\.\d\b)"
)


def _is_someones(value: str) -> bool:
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    shared = address.is_loopback or address.is_unspecified or address.is_multicast
    return not (shared or _is_everyones(value))


ADDRESSES_ON_A_NETWORK = (
    Shape(
        "MAC",
        r"(?i)(?<![\w-]|\b[\da-f]{2}:)(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4,18}[\da-f]{2}"
        r"|(?:[\da-f]{4}\.){2}[\da-f]{4})\b",
        lambda value: set(value.lower()) - set("0f:-."),
    ),
    Shape(
        "IP",
        rf"(?=\d)(?<![\w.]){_NOT_A_VERSION}"
        r"\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)",
        _is_someones,
    ),
    Shape(
        "IP",
        r"(?i)(?<![\w:])[\da-f]{3,4}(?::[\da-f]{0,4}){2,7}(?<![^:]:)(?!\w)",
        lambda value: any(map(str.isdecimal, value)) and _is_someones(value),
    ),
    Shape(
        "HOST",
        rf"(?i)(?<![\w.-])(?:[a-z]{{2,20}}-){{0,3}}(?:[a-z]{{0,8}}(?=sql|srv)|(?<=-)|(?=(?-i:[a-z])))"
        rf"{_ROLE}(?:-[a-z]{{2,20}}){{0,2}}(?:-?0\d{{1,3}}|(?<=-\w{{2,6}})[1-9]\d?(?<!db2))(?![\w-]|\.\w)",
    ),
    # \\server\share
    Shape(
        "HOST", r"(?<![\w\\:])\\\\(?!(?i:server|host|wsl|localhost)\\)(?P<value>\w[\w-]{2,62})\\\w"
    ),
    Shape("HOST", r"\b(?:ip|ec2)(?:-\d{1,3}){4}\b|\b(?:DESKTOP|LAPTOP|WIN)-[A-Z\d]{6,}\b"),
)
