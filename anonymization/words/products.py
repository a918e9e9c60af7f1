"""Tell a product from a person by the phrase around it."""

import regex

from anonymization.words.lexicon import lexicon
from anonymization.words.reading import Word

_ARTICLES = frozenset(("the", "a", "an", "another", "my", "our", "new"))
# A year, a quarter or a cloud service follows a customer's name as well: the Initech S3 bucket.
_MODEL = regex.compile(
    r"(?i)(?!(?:(?:19|20)\d\d|q[1-4]|s3|ec2|[mo]?365|k8s|2fa)$)[a-z]{0,4}\d{1,4}[a-z]{0,3}"
)
_LONGEST_NAME = 3


def names_a_product(words: list[Word], at: int) -> bool:
    """Whether the word is a listed brand, or in a phrase like "my Ioniq 5" or "Apple Wallet"."""
    word, known = words[at], lexicon()
    if word.folded in known.brands:
        return True
    if not word.text[0].isupper() or word.folded in known.home_names:
        return False
    start, end = at, at + 1
    while start > max(at - _LONGEST_NAME, 0) and _continues(words, start - 1, start):
        start -= 1
    while end < min(at + _LONGEST_NAME, len(words)) and _continues(words, end, end):
        end += 1
    if any(other.folded in known.first_names for other in words[start:at]):
        return False
    before = words[at - 1].folded if start < at else ""
    has_brand = before in known.products or before in known.brands
    if has_brand and known.is_common(word.folded) and word.folded not in known.names:
        return True
    has_article = start > 0 and words[start - 1].folded in _ARTICLES and words[start].gap == " "
    return (has_brand or has_article) and any(
        other.gap in (" ", "-") and _MODEL.fullmatch(other.text) for other in words[end : end + 1]
    )


def _continues(words: list[Word], at: int, joint: int) -> bool:
    """Whether a capitalized word carries a name on, across the gap before the word at `joint`."""
    word = words[at]
    is_fit = word.is_plain and word.text[0].isupper() and word.folded not in _ARTICLES
    return is_fit and words[joint].gap == " "
