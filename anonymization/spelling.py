"""Compare words however they were typed, in English or Turkish."""

import unicodedata
from functools import cache

import regex

# Plural, possessive, case and copula endings, in folded spelling. They stack: Ahmet-ler-in-ki.
TURKISH_ENDING = (
    r"(?:l[ae]r|[iu]?m[iu]z|[iu]?n[iu]z|[iu]?m|n?[iu]n|[ysn]?[iu]|[yn]?[ae]|n?[dt][ae]n?|y?l[ae]"
    r"|ki|[dt][iu]r|y?[dt][iu]|y?m[iu]s|y?s[ae]|c[iu][gm][iu]?m?|l[iu]|s[iu]z)"
)
_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+")
_WITHOUT_DECOMPOSITION = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "’": "'", "‘": "'"}


@cache
def _fold_character(character: str) -> str:
    lower = unicodedata.normalize("NFKD", character)[0].lower()[0]
    return _WITHOUT_DECOMPOSITION.get(lower, lower)


def fold(text: str) -> str:
    """Drop case and accents, one character for one, so that offsets stay true."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


def dotted(text: str) -> str:
    """The Turkish dotless i is often typed with a dot, and stripping accents doesn't unite them."""
    return text.replace("ı", "i")


def parts(identifier: str) -> list[regex.Match[str]]:
    """Split `getHTTPUser_name2` into its runs of letters: get, HTTP, User, name."""
    return list(_PART.finditer(identifier))
