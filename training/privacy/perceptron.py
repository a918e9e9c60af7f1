"""Save a fitted scikit-learn perceptron in the form that `Network` reads."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from anonymization.words.network import DATA


def save(model: MLPClassifier, name: str) -> None:
    arrays = {
        "hidden": model.coefs_[0],
        "hidden_bias": model.intercepts_[0],
        "output": model.coefs_[1],
        "output_bias": model.intercepts_[1],
    }
    halved = {key: array.astype(np.float16) for key, array in arrays.items()}
    np.savez_compressed(DATA / f"{name}.npz", **halved)
