"""The sentence encoder, and vectors as the ledger stores them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anonymization.onnx_models import OnnxModel

Vector = NDArray[np.float32]

# No window holds more characters than this for each of its tokens, so the rest is not tokenized.
_CHARACTERS_A_TOKEN = 16


class Encoder:
    """Turns text into unit vectors. Text past the model's window is ignored."""

    def __init__(self, name: str, cache_dir: Path) -> None:
        self.name = name
        self._model = OnnxModel(name, "embedding", cache_dir)
        self.size: int = self._model.about["size"]
        self.window: int = self._model.about["window"]
        self.tokenizer = self._model.tokenizer

    def query(self, text: str) -> Vector:
        return self._embed(text, "query")

    def document(self, text: str) -> Vector:
        return self._embed(text, "document")

    def _embed(self, text: str, prompt: str) -> Vector:
        text = self._model.about["prompts"].get(prompt, "") + text
        ids = self.tokenizer.encode(text[: self.window * _CHARACTERS_A_TOKEN]).ids
        if len(ids) > self.window:
            ids = ids[: self.window - 1] + ids[-1:]
        return self._model.run(ids)


def pack(vector: Vector) -> bytes:
    """Half precision halves the ledger and moves a cosine by less than 0.001."""
    return vector.astype("<f2").tobytes()


def unpack(stored: bytes) -> Vector:
    return np.frombuffer(stored, dtype="<f2").astype(np.float32)
