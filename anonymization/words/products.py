"""Tell a product from a person by its brand."""

import regex

from anonymization.words.lexicon import lexicon
from anonymization.words.reading import Word

# A year, a quarter or a cloud service follows a customer's name as well: the Initech S3 bucket.
_MODEL = regex.compile(
    r"(?i)(?!(?:(?:19|20)\d\d|q[1-4]|s3|ec2|[mo]?365|k8s|2fa)$)[a-z]{0,4}\d{1,4}[a-z]{0,3}"
)


def names_a_product(words: list[Word], at: int) -> bool:
    """Whether the word is a listed brand, or follows one as in "Apple Wallet" or "Nikon Zeta 5"."""
    word, known = words[at], lexicon()
    if word.folded in known.brands:
        return True
    if not (at and word.gap == " " and word.text[0].isupper()) or word.folded in known.home_names:
        return False
    before = words[at - 1].folded
    if before in known.first_names or not (before in known.products or before in known.brands):
        return False
    if known.is_common(word.folded) and word.folded not in known.names:
        return True
    return any(
        after.gap in (" ", "-") and _MODEL.fullmatch(after.text) for after in words[at + 1 : at + 2]
    )
