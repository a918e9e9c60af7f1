"""A fitted perceptron with one hidden layer."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

DATA = Path(__file__).with_name("data")


class Network:
    def __init__(self, name: str) -> None:
        with np.load(DATA / f"{name}.npz") as saved:
            self._weights = {key: saved[key].astype(np.float32) for key in saved.files}

    def logits(self, features: ArrayLike) -> NDArray[np.float32]:
        weights = self._weights
        inputs = np.asarray(features, dtype=np.float32)
        hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
        output: NDArray[np.float32] = hidden @ weights["output"] + weights["output_bias"]
        return output


@cache
def network(name: str) -> Network:
    return Network(name)
