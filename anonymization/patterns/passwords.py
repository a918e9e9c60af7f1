"""Secrets that have no form of their own, known by the setting, flag or sentence around them."""

import regex

from anonymization.patterns.keys import looks_random
from anonymization.patterns.shape import Shape, any_of, is_one_of

_PASSWORD = any_of(
    r"pass(?:word|wd|phrase|code|wort) pwd? [şs]ifre(?!le|li)\p{L}{0,7} parola\p{L}{0,7}"
)
_KEY = any_of(
    r"""secret token credentials? anahtar\p{L}{0,4} community\x20string
    (?:api|access|secret|private|account|auth|app|licen[sc]e|product|signing|encryption)[\x20_-]?key
    (?:master|client|recovery|activation|subscription)[\x20_-]?key"""
)
_SETTING = rf"(?:{_PASSWORD}|{_KEY}|(?<![a-z])(?:pass|auth|sig|signature|session_?id|psk))"
_QUOTED = (
    r"""(?:"(?P<value>[^"\n]{1,200})"|'(?P<value>[^'\n]{1,200})'|“(?P<value>[^”\n]{1,200})”)"""
)
# A password may end in "!" or "?", but a full stop, comma or bracket belongs to the sentence.
_BARE = r"""(?P<value>[^\s"'`“<\[{][^\s"`]{0,400}(?<![.,;:)\]}']))"""
_VALUE = rf"(?:{_QUOTED}|`?{_BARE})"
# In a query string, "&" starts the next setting. Anywhere else it is part of the value.
_UNQUOTED = r"""[^\s"'`=<>;,](?:[^\s"'`;&]|&(?![\w.\[\]-]{1,40}=|&|amp;)){0,4000}(?<![.,)}&])"""
_ANSWER = any_of(
    r"""(?:security|secret)\x20(?:question\x20)?answer memorable\x20\w{4,11}
    answer\x20to\x20\w{2,4}\x20(?:security|secret)\x20question
    (?:güvenlik|gizli)\x20(?:soru\w{0,6}\x20)?(?:ceva[bp]|yanıt)\w{0,4}"""
)
_CODE = any_of(
    r"""pin verification 2fa mfa backup recovery one-time sms activation unlock access entry door
    gate alarm lock(?:box)? safe doğrulama onay kurtarma aktivasyon kapı"""
)
_IS = any_of(r"is was 's to as now be şu yani")

_is_reference = is_one_of(
    r"""\$\{?[a-z_]+\}? \$[({].* %\w+%? \{.*\} <.*> \[.*\] [*•x.#_-]+ \W+ your\w*(?:[\x20_-]\w+)*
    (?:process|os|env|config|settings|self|this|req|request|secrets|var|params)[.\[].*
    (?-i:[a-z][\w.]{2,}\(.*) \(\w*
    true false null nil none undefined yes no on off \d{1,3} str string password token secret
    bearer basic include omit same-origin (?-i:[A-Z]+(?:_[A-Z]+)+) \w*_(?:password|token|secret|key)
    (?:https?:/|~|\.)?/\w.*"""
)
_VERSIONED = any_of(
    """o?auth office exchange
    server microsoft win windows sha md aes rsa tls ssl utf base pbkdf argon pkcs pop imap
    ipv wpa fido ntlm firefox thunderbird ios macos ubuntu http error kb rfc v"""
)
is_technical = is_one_of(
    rf"{_VERSIONED}[v-]?\d[\d.]*(?:id|esr)?[!?]* "
    r"""1password.? 0x[\da-f]+ \d+-?(?:char|digit|bit|day|hour|min|sec|step|factor|byte)\w*
    [\w-]+\.[a-z]{2,6}[!?]* [\w-]+(?:\.[\w-]+){2,}[!?]* .*://.* \S+@\S+\.\w+ [\d.:/-]+\w{0,3}
    (?-i:[A-Z]{2,6}-?\d{4,6}) (?-i:[a-z\d]+(?:_[a-z\d]+){2,})
    \w{1,9}(?:/\w{1,9})+[!?]* \S*[<>]\S*"""
)
# What people say about a password, as opposed to the password.
_is_description = is_one_of(
    r"""\w+(?:ed|ing|ly|ble|ive|ous|ful|less|n't|ent|ary|yor|m[ıiuü]ş|[dt][ıiuü][mkr]?|s[ıiuü]z|l[ıi])
    a an the my your our his her their its it this that these those there here what which when where
    how why who and or but if so as at in on of for from to with by not no now still also just too
    very only never always again already then is are was be being been i you we they he she all any
    some one please try use enter click check see go get do does did has have can will should must
    correct incorrect right wrong valid invalid fine ok okay good bad weak strong long short same
    blank empty unknown known lost gone forgotten set reset sent kept shown hidden given taken
    chosen stolen broken written new old safe secure simple complex optional mandatory unique case
    visible present private public default random standard normal identical equal fixed out up null
    none dead stale fresh error failure mismatch manager field prompt change something nothing work
    works fails fail login access open read send log sign unlock text plain above below yanlış doğru
    hatası boş yok var eski yeni aynı ile ve için"""
)


def _is_literal(value: str) -> bool:
    return not _is_reference(value)


def _is_chosen_word(value: str) -> bool:
    return _is_literal(value) and not _is_description(value.rstrip("!?"))


def _is_unlike_a_word(value: str) -> bool:
    """Whether digits, symbols or capitals are mixed in, as in a password or key."""
    mixed = regex.search(r"\p{L}.*\d|\d.*\p{L}|\w[!@#$%^&*+]+\w|\w[@#$%^&*]", value)
    return len(value) > 5 and bool(mixed) and _is_literal(value) and not is_technical(value)


def _is_stated_secret(value: str) -> bool:
    is_jumble = regex.fullmatch(r"[A-Za-z]{10,}", value) and not value[1:].islower()
    if is_jumble and looks_random(value) and _is_literal(value):
        return True
    return _is_unlike_a_word(value) or (value.isdecimal() and len(value) > 3)


def _is_phrase(value: str) -> bool:
    return sum(map(_is_description, value.split())) < len(value.split()) / 3


def _looks_like_a_password(value: str) -> bool:
    """A word with a number and a flourish (Summer2024!), or a generator's jumble of all kinds."""
    if regex.fullmatch(r"\p{L}{3,}(?:\d+[!#$*]+|[!$*&](?:\p{Ll}{3,})?\d+)", value):
        return not is_technical(value)
    kinds = (r"\p{Ll}", r"\p{Lu}", r"\d", r"[!@#$%^&*+]|^[^(]*\)|\([^)]+$")
    # Code and versions join words with the other symbols: Main$1, React@18.
    is_uncodelike = len(value) > 9 and regex.fullmatch(r"[\w!#%&*]+", value) is not None
    return all(regex.search(kind, value) for kind in kinds) and (
        is_uncodelike or looks_random(value)
    )


# Unlabelled, so too uncertain for the customer's own memory.
LOOKS_LIKE_A_PASSWORD = Shape(
    "SECRET",
    r"(?<![^\s\"'`])(?!\(?\w+\)?[.,]?(?:\s|$))[\w!@#$%^&*+()]{8,40}+(?=[\"'`.,]{0,2}(?:\s|$))",
    _looks_like_a_password,
)

PASSWORDS = (
    # scheme://user:value@host
    Shape("SECRET", r"://[^\s:/@]{0,64}:(?!\d{1,5}/)(?P<value>[^\s]{1,128})@[\w\[<]", _is_literal),
    # DB_PASSWORD=value, "token": "value"
    Shape(
        "SECRET",
        rf"(?i){_SETTING}(?:_?(?:key|base|hash|id))?[\"'\]]{{0,2}}"
        rf"(?: ?(?:=>?|:=?) {{0,8}}{_QUOTED}|(?:=| = )(?P<value>{_UNQUOTED}))",
        _is_chosen_word,
    ),
    # My password is Hunter22, api key: 4f9a1c7e
    Shape(
        "SECRET",
        rf"(?i){_SETTING}[\"']? ?(?:(?:{_IS} ?)?:\s{{0,8}}| {_IS} |s | - | ){_VALUE}",
        _is_stated_secret,
    ),
    # The password is "open sesame"
    Shape("SECRET", rf"(?i){_PASSWORD}(?: {_IS}){{1,2}}:? {_QUOTED}", _is_chosen_word),
    # A plain word counts only where the clause ends with it.
    Shape(
        "SECRET",
        rf"(?i)(?:{_PASSWORD}(?: is| was|(?: is)? ?:)|"
        r"(?:changed|set|reset) (?:\w+ ){1,2}password to"
        r"|[şs]ifrem(?:iz)?|parolam) {1,8}(?P<value>\p{L}[\p{L}_-]{3,40}+!?)"
        r"(?=[.,;)]?(?:[ \t]*(?:\n|$))|[.,;] | (?:and|but|ama|ve) )",
        _is_chosen_word,
    ),
    # The passphrase is correct horse battery staple
    Shape(
        "SECRET",
        rf"(?i)(?:{_PASSWORD}|(?:seed|recovery) (?:phrase|words))"
        r"(?: is:?| was| are|:|(?<=phrase|words)) "
        r"(?P<value>(?:(?!and |but )[a-z]{3,12} ){3,23}[a-z]{3,12})"
        r"(?=[.,;\n]|$| and | but | \w{2,5}n't)",
        _is_phrase,
    ),
    # "I reset the password on the admin account to Hunter22"
    Shape(
        "SECRET",
        rf"(?i)\b{_PASSWORD}\b[^\n.?!]{{1,50}}?\b(?:is|was|to|as|it's|tried|typed):? {_VALUE}",
        _is_unlike_a_word,
    ),
    # Hunter22 is my password
    Shape(
        "SECRET",
        rf"(?i)(?<!\S){_VALUE} (?:(?:is|was|as) (?:my|the|our|a)(?: \w+)? {_PASSWORD}|olarak|"
        r"[şs]ifresi\w{0,5}|parolas\w{1,5})\b",
        _is_unlike_a_word,
    ),
    # I log in with admin / Passw0rd!
    Shape(
        "SECRET",
        r"(?i)\b(?:cred(?:ential)?s|log(?:ged |ging | )?in|sign(?:ed)? in)\b[^\n/]{0,50}"
        rf"(?: / |(?<= [\w.@-]{{1,40}})[/:]){_BARE}",
        _is_unlike_a_word,
    ),
    # My PIN is 4821
    Shape(
        "SECRET",
        rf"(?i)\b(?:pin|puk|otp|{_CODE} (?:codes?|number|kodu\w{{0,3}}))"
        r"(?: is| was| are|:|=)? ?"
        r"(?P<value>(?=\d{3}[ -]?\d)\d{3,8}(?:(?:[ -]|, | and )\d{3,8}){0,9})\b",
    ),
    # You texted me the code 804417
    Shape(
        "SECRET",
        r"(?i)\b(?:texted|e-?mailed (?:me|us)|sent (?:me|us)) (?:\w{1,7} ){0,3}code"
        r"(?: is| was|[:,])? (?P<value>\d{3}[ -]?\d{1,5})\b",
    ),
    # The recovery code 7hq2x-Lw9kd
    Shape(
        "SECRET",
        rf"(?i)\b{_CODE} (?:codes?|kodu\w{{0,3}})(?: is| was|:)? (?P<value>[a-z\d-]{{6,60}}+)\b",
        lambda value: _is_unlike_a_word(value) or ("-" in value and looks_random(value)),
    ),
    # My security answer is Blue Moon
    Shape(
        "SECRET",
        rf"(?i:\b{_ANSWER}(?: is:?| was|:|(?<=(?:ceva|yanıt)\w{{1,5}})| (?=[\"'“]))) ?"
        rf"(?:{_QUOTED}|(?P<value>\w[\w-]{{2,40}}+(?: \p{{Lu}}\p{{Ll}}{{1,30}}){{0,3}}))",
        _is_chosen_word,
    ),
    # Authorization: Bearer value
    Shape(
        "SECRET",
        r"(?i)\b(?:bearer|authorization[\"']?: ?[\"']?(?:basic|token|apikey|ssws)?) {0,2}"
        r"(?P<value>[\w.~+/=-]{8,}+(?<!\.))",
        lambda value: _is_literal(value) and not regex.fullmatch(r"\p{L}[\p{Ll}_-]+", value),
    ),
    # Cookie: session=value, up to its attributes
    Shape(
        "SECRET",
        r"(?i)\bcookie: ?[\w.-]{1,40}=(?P<value>(?=\S{6}|\S{1,5} \S{1,40}=)[^\s\"'`;]++"
        r"(?:; ?(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]{1,80}=[^\s\"'`;]++)*+)",
    ),
    # <password>value</password>
    Shape(
        "SECRET", r"(?i)<(?:password|secret|token|apikey)>(?P<value>[^<\n]{1,200})</", _is_literal
    ),
    # --password value, mysql -pvalue, curl -u user:value
    Shape(
        "SECRET",
        r"(?:--(?:password|passwd|pass|token|secret|api-key|client-secret) (?!-)"
        r"|\b(?:mysql\w{0,5}|mariadb)\b[^\n]{0,100}? -p"
        r"|\b(?:sshpass|login(?= -| \S{1,60} -)|mongo\w{0,7})\b[^\n]{0,100}? -p (?!-)"
        r"|\b(?:sqlcmd|bcp)\b[^\n]{0,100}? -P |\bldap[a-z]{3,6}\b[^\n]{0,200}? -w "
        r"|\bredis-cli\b[^\n]{0,100}? -a |\brequirepass |(?i:identified by |\bpassword (?='))"
        rf"|(?:-u|--user) [\"']?[\w.@<>-]{{1,64}}:(?!\d{{1,5}}\b)){_VALUE}",
        _is_chosen_word,
    ),
    # A licence key in five groups of five, or in other groups after a telling word
    Shape("SECRET", r"(?<![\w-])(?:[A-Z\d]{5}-){4}[A-Z\d]{5}(?![\w-])"),
    Shape(
        "SECRET",
        r"(?i:key|code|licen[cs]e)(?: is|:)? (?P<value>(?:[A-Z\d]{4,6}-){3,7}[A-Z\d]{4,6})\b",
    ),
    # A password's hash
    Shape("SECRET", r"\$(?:2[aby]|argon2i?d?|[156y]|apr1)\$[\w./$=,+]{20,}"),
)
