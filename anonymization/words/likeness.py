"""How much a word, seen alone, resembles a person's name, a piece of software or plain language."""

import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anonymization.onnx_models import OnnxModel
from anonymization.words.network import network

# The fitted weights read this encoder's vectors, so it is no setting.
WORD_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_BUCKETS = 4096


class Likeness(NamedTuple):
    """Shares that add up to 1."""

    name: float
    software: float
    ordinary: float


def describe(folded: str, encoder: OnnxModel) -> NDArray[np.float32]:
    """The word's meaning, which covers known words, beside its letter runs, which cover others."""
    letters = np.zeros(_BUCKETS, dtype=np.float32)
    padded = f"^{folded}$".encode()
    for size in (2, 3, 4):
        for start in range(len(padded) - size + 1):
            letters[zlib.crc32(padded[start : start + size]) % _BUCKETS] = 0.1
    return np.concatenate([encoder.run(encoder.tokenizer.encode(folded)) * 4, letters])


class Resemblance:
    def __init__(self, cache_dir: Path) -> None:
        self._encoder = OnnxModel(WORD_ENCODER, "embedding", cache_dir)
        self.of = lru_cache(maxsize=50_000)(self._measure)

    def _measure(self, folded: str) -> Likeness:
        logits = network("likeness").logits(describe(folded, self._encoder))
        odds = np.exp(logits - logits.max())
        return Likeness(*(odds / odds.sum()).tolist())
