"""The words by which two problem reports can be told to be about one thing."""

import re
from collections.abc import Set

from memory_service.recall.keywords import root, words

# Every report has these, whatever it is about.
_COMPLAINT = frozenset(
    words(
        "problem issue error fail work help get keep need want try use like know say show time "
        "sorun sorunu hata hatası hatasi veriyor alıyorum alıyoruz oluyor olmuyor yaşıyorum "
        "istiyorum çalışmıyor yardım sürekli var yok ben eder yaparken"
    )
)
PLACEHOLDER = re.compile(r"<[A-Z_]+\d*>")
_ERROR_CODE = re.compile(
    r"""\b(?:
        0x[0-9a-fA-F]{3,}
        | [A-Z]{1,6}-?\d{2,}[A-Z]?                # E24, ORA-00942
        | [A-Z]{2,}(?:_[A-Z0-9]+)+                # ERR_CERT_DATE_INVALID
        | E(?:CONN|NO|ACC|TIMED|RES|ADDR|PERM|PIPE|MFILE)[A-Z]*
        | (?:[A-Z][a-z]+)+(?:Error|Exception)
    )\b
    | (?i:error|code|status|http|returns?|hata\w*|kod\w*)[ :#]{1,3}(\d{2,})\b(?!\.\d)
    | \b([45]\d\d)(?=[ ][A-Z][a-z]|[ ](?i:error|hata))   # 413 Request Entity Too Large""",
    re.VERBOSE,
)


def telling_terms(text: str) -> set[str]:
    """Terms that say what a report is about, each cut to the root that its other forms share."""
    stems = words(PLACEHOLDER.sub(" ", text))
    return {root(stem) or stem for stem in stems if stem not in _COMPLAINT}


def error_codes(text: str) -> set[str]:
    found = _ERROR_CODE.finditer(PLACEHOLDER.sub(" ", text))
    return {(code[1] or code[2] or code[0]).replace("-", "").lower() for code in found}


def shared_share(one: Set[str], other: Set[str]) -> float:
    """How much of the smaller set the larger one has."""
    return len(one & other) / min(len(one), len(other)) if one and other else float(one == other)
