"""Ask the NER model about the words of one sentence."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from anonymization.onnx_models import OnnxModel


class Tags(NamedTuple):
    """The model's probabilities for a word."""

    person: float
    organization: float
    place: float
    other: float


_LABELS = (("PER", "NAME"), ("ORG",), ("LOC",), ("MISC",))


class Tagger:
    def __init__(self, name: str, cache_dir: Path) -> None:
        self._model = OnnxModel(name, "tagging", cache_dir)
        labels: list[str] = self._model.about["labels"]
        self._columns = np.array(
            [
                [any(mark in label.upper() for mark in marks) for marks in _LABELS]
                for label in labels
            ]
        )
        if not self._columns[:, 0].any():
            raise ValueError(f"The NER model {name!r} has no label for people")
        self._model.tokenizer.enable_truncation(self._model.about["window"])

    def tag(self, sentence: str, starts: tuple[int, ...]) -> list[Tags]:
        """Return the tags of the words that begin at `starts`."""
        encoding = self._model.tokenizer.encode(sentence)
        tags = self._model.run(encoding) @ self._columns
        tokens = (encoding.char_to_token(start) for start in starts)
        return [
            Tags(0, 0, 0, 0) if token is None else Tags(*tags[token].tolist()) for token in tokens
        ]
