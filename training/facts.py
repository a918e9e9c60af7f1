"""Fit the two models that judge facts: `python -m training.facts`.

Each is scored by five-fold cross-validation, then fitted on all of its examples.
"""

from pathlib import Path

import numpy as np
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from memory_service.encoder import Encoder
from memory_service.settings import Settings
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.facts.judge import GAMMA, WEIGHTS, features

EXAMPLES = Path(__file__).with_name("fact_examples.txt")
OPPOSITES = {"durable": "passing", "place": "thing"}


def read_examples() -> list[tuple[str, str]]:
    examples = []
    for line in EXAMPLES.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, opening, endings = (part.strip() for part in line.split("|"))
            examples += [(label, f"{opening} {ending}".strip()) for ending in endings.split(", ")]
    return examples


def fit(name: str, examples: list[tuple[str, str]], encoder: Encoder) -> None:
    chosen = [(label, text) for label, text in examples if label in (name, OPPOSITES[name])]
    inputs = np.array([features(text, encoder) for _, text in chosen])
    truth = np.array([label == name for label, _ in chosen])
    model = SVC(C=4, gamma=GAMMA)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(model, inputs, truth, cv=folds)
    print(
        f"{name}: {len(chosen)} examples, held-out precision "
        f"{precision_score(truth, held_out):.2f}, recall {recall_score(truth, held_out):.2f}"
    )
    model.fit(inputs, truth)
    np.savez_compressed(
        WEIGHTS / f"{name}.npz",
        vectors=np.round(127 * model.support_vectors_).astype(np.int8),
        weights=model.dual_coef_[0].astype(np.float32),
        bias=model.intercept_[0],
    )


def main() -> None:
    encoder = Encoder(FITTED_ENCODER, Settings().cache_dir)
    examples = read_examples()
    for name in OPPOSITES:
        fit(name, examples, encoder)


if __name__ == "__main__":
    main()
