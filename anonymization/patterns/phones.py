"""Phone numbers: by a leading plus, by their grouping, or by the words before them."""

import regex

from anonymization.patterns.shape import Shape, any_of, digits

_CUE = any_of(
    r"""(?:tele|cell)?phone\w{0,2} tel cell mobile mob fax call\w{0,3} dial ring text(?:ed|s)? sms
    whatsapp reach contact messages?\x20to (?:my|her|his|our)\x20number registered
    telefon\w{0,7} cep gsm numaram\w{0,3} ara\w{0,7}"""
)
_START = r"(?=[\d(+])(?<![\w/=#$-]|\d[.:,])"
_END = r"(?: ?(?:x|ext\.? ?)\d{1,5})?(?![\w%]|[.:,/-]\d)"
_GROUPS = (
    r"\+?(?:\(\+?\d{1,5}\)[ .-]?)?\d{1,12}(?:[ .-]?\(\d{1,4}\)[ .-]?\d{1,10})?(?:[ .-]\d{1,8}){0,6}"
)
_SOMETHING_ELSE = regex.compile(
    r"(?:19|20)\d\d[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-](?:19|20)\d\d\b"  # dates
    r"|.*\b\d\.\d|.*\d\.\d\b|\d{1,3}(?:\.\d{1,3}){3}$|\d+\.\d+$"  # versions, addresses, decimals
    r"|\d{1,3}(?:[ .]\d{3})*[ .]000$"
)


def _is_dialable(value: str, shortest: int = 7) -> bool:
    return shortest <= len(digits(value.partition("x")[0])) <= 15 and (
        value.startswith("+") or not _SOMETHING_ELSE.match(value)
    )


def _is_grouped_like_a_phone(value: str) -> bool:
    groups = regex.findall(r"\d+", value)
    grouped = len(groups) > 2 or value[0] in "(0"
    return value.startswith("+") or (grouped and min(map(len, groups[1:] or groups)) > 1)


PHONES = (
    # +44 20 7946 0958, 0532 123 45 67
    Shape(
        "PHONE",
        rf"{_START}(?<!(?i:ports?|codes?|errors?):? (?:\d+ ){{0,8}}){_GROUPS}{_END}",
        lambda value: _is_dialable(value, shortest=9) and _is_grouped_like_a_phone(value),
    ),
    # 415.555.0123
    Shape("PHONE", rf"{_START}(?:1[ .-])?\(?[2-9]\d\d\)?[.-]\d{{3}}[.-]\d{{4}}{_END}"),
    # Call me on 4155550199
    Shape(
        "PHONE",
        rf"(?i)\b{_CUE}\b[^\d\n<.]{{0,20}}?\.?\s{{0,3}}"
        rf"(?<!(?:error|code|bug|build|port|order|id)\W{{1,2}}){_START}(?P<value>{_GROUPS}{_END})",
        _is_dialable,
    ),
)
