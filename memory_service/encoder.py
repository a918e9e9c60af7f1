"""The sentence encoder, and vectors as the ledger stores them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from anonymization.onnx_models import OnnxModel

Vector = NDArray[np.float32]
Side = Literal["query", "document"]
Span = tuple[int, int]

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
        self.allow_splitting = self._model.allow_splitting
        self._token_bias = np.array(self._model.about["token_bias"], dtype=np.float32)

    def query(self, text: str) -> Vector:
        return self._model.run(self._tokenize(text, "query")[0])

    def document(self, text: str) -> Vector:
        return self._model.run(self._tokenize(text, "document")[0])

    def with_words(
        self, text: str, side: Side, spans: Sequence[Span], *, split: bool = False
    ) -> tuple[Vector, Vector]:
        """The text's vector and, from the same pass, a row for each span in its context.

        The rows are not unit vectors, and those of spans past the window are zero.
        `split` is for when a second core has nothing to do.
        """
        ids, token_ends = self._tokenize(text, side)
        vector, tokens = self._model.outputs(ids, split=split)
        bounds = np.array(spans, dtype=np.int64).reshape(-1, 2)
        inside = (bounds[:, :1] < token_ends) & (token_ends <= bounds[:, 1:])
        return vector, inside.astype(np.float32) @ (tokens - self._token_bias)

    def _tokenize(self, text: str, side: Side) -> tuple[list[int], NDArray[np.int64]]:
        """The ids that fit the window, and where in the text each token ends."""
        prompt = self._model.about["prompts"].get(side, "")
        encoding = self.tokenizer.encode(prompt + text[: self.window * _CHARACTERS_A_TOKEN])
        ids, ends = encoding.ids, [end - len(prompt) for _, end in encoding.offsets]
        # The closing token stays.
        del ids[self.window - 1 : -1], ends[self.window - 1 : -1]
        return ids, np.array(ends)


def pack(vector: Vector) -> bytes:
    """Half precision halves the ledger and moves a cosine by less than 0.001."""
    return vector.astype("<f2").tobytes()


def unpack(stored: bytes) -> Vector:
    return np.frombuffer(stored, dtype="<f2").astype(np.float32)
