"""What an encoder's likeness is worth, whichever encoder is configured."""

import re

import numpy as np

from anonymization.spelling import fold
from memory_service.encoder import Encoder

_UNRELATED = (
    "The kettle leaks from its handle.",
    "How do I rename a branch?",
    "My flight was moved to Tuesday.",
    "The spreadsheet shows the wrong total.",
)
_FIRST_IN_TURKISH = "Su ısıtıcısı sapından su sızdırıyor."
_TRANSLATED = 0.3
_WORD = re.compile(r"[^\W\d_]{2,}")
_KNOWN_LETTERS = 0.3
_SAMPLE = 400


class Reading:
    """Measures the encoder once, on a few fixed sentences."""

    def __init__(self, encoder: Encoder) -> None:
        self._tokenizer = encoder.tokenizer
        questions = np.array([encoder.query(text) for text in _UNRELATED])
        documents = np.array([encoder.document(text) for text in _UNRELATED])
        self._chance = float((questions @ documents.T)[~np.eye(len(_UNRELATED), dtype=bool)].mean())
        translated = documents @ encoder.query(_FIRST_IN_TURKISH)
        lead = (translated[0] - translated[1:].mean()) / (1 - self._chance)
        self._is_multilingual = bool(lead >= _TRANSLATED)

    def meaning(self, cosine: float) -> float:
        """Likeness with unrelated texts at 0. Some encoders give those a cosine of 0.75."""
        return (cosine - self._chance) / (1 - self._chance)

    def understands(self, text: str) -> bool:
        """An English encoder finds all Turkish alike, and has few of its words whole."""
        if self._is_multilingual:
            return True
        found = _WORD.findall(fold(text[:_SAMPLE]))
        known = [word for word in found if self._tokenizer.token_to_id(word) is not None]
        return len("".join(known)) > _KNOWN_LETTERS * len("".join(found))
