"""Two small linear models over the encoder, fitted by `training/facts.py`."""

import json
import re
from pathlib import Path

import numpy as np

from memory_service.encoder import Encoder, Vector

WEIGHTS = Path(__file__).with_name("weights.json")


def features(text: str, encoder: Encoder) -> Vector:
    """The encoder ignores case, so the marks of a name and a version are added to its vector."""
    rest = text.partition(" ")[2]
    marks = [rest != rest.lower(), bool(re.search(r"[A-Z]\S* \S*\d", rest))]
    return np.concatenate([encoder.document(text), 0.2 * np.array(marks, dtype=np.float32)])


class Judge:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        fitted = json.loads(WEIGHTS.read_text("utf-8"))
        self._weights = {name: np.array(weights) for name, weights in fitted.items()}

    def is_durable(self, statement: str) -> bool:
        """Tells "Has a gas boiler" from "Has a quick question"."""
        return self._says("durable", statement)

    def is_place(self, name: str) -> bool:
        """Tells moving to Bristol from moving to Cloudflare."""
        return self._says("place", name)

    def _says(self, model: str, text: str) -> bool:
        weights = self._weights[model]
        return bool(features(text, self._encoder) @ weights[:-1] + weights[-1] > 0)
