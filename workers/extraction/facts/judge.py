"""Two small support-vector machines over the encoder, fitted by `training/facts.py`."""

import re
from pathlib import Path

import numpy as np

from memory_service.encoder import Encoder, Vector
from workers.extraction.facts.phrases import is_known_product

WEIGHTS = Path(__file__).with_name("weights")
GAMMA = 1.0
"""The width of the radial kernel."""


def features(text: str, encoder: Encoder) -> Vector:
    """The encoder ignores case, so the marks of a name and a version are added to its vector."""
    rest = text.partition(" ")[2]
    marks = [
        rest != rest.lower(),
        bool(re.search(r"[A-Z]\S* \S*\d", rest)),
        is_known_product(text.rpartition(" ")[2]),
    ]
    return np.concatenate([encoder.document(text), 0.2 * np.array(marks, dtype=np.float32)])


class _Machine:
    def __init__(self, name: str) -> None:
        with np.load(WEIGHTS / f"{name}.npz") as fitted:
            self._vectors = fitted["vectors"].astype(np.float32) / np.float32(127)
            self._weights, self._bias = fitted["weights"], fitted["bias"]
        self._squares = np.square(self._vectors).sum(axis=1)

    def margin(self, point: Vector) -> float:
        distances = self._squares - 2 * np.einsum("ij,j", self._vectors, point) + point @ point
        return float(np.exp(-GAMMA * distances) @ self._weights + self._bias)


class Judge:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._durable, self._place = _Machine("durable"), _Machine("place")

    def durability(self, statement: str) -> float:
        """Near 1 for "Has a gas boiler", and near -1 for "Has a quick question"."""
        return self._durable.margin(features(statement, self._encoder))

    def is_place(self, name: str) -> bool:
        """Tells moving to Bristol from moving to Cloudflare."""
        return self._place.margin(features(name, self._encoder)) > 0
