"""Fit the two models that judge facts: `python -m training.facts`.

Each is scored by five-fold cross-validation, then fitted on all of its examples.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from memory_service.encoder import Encoder
from memory_service.settings import Settings
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.facts.judge import WEIGHTS, features

EXAMPLES = Path(__file__).with_name("fact_examples.txt")
OPPOSITES = {"durable": "passing", "place": "thing"}


def read_examples() -> list[tuple[str, str]]:
    examples = []
    for line in EXAMPLES.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, opening, endings = (part.strip() for part in line.split("|"))
            examples += [(label, f"{opening} {ending}".strip()) for ending in endings.split(", ")]
    return examples


def fit(name: str, examples: list[tuple[str, str]], encoder: Encoder) -> list[float]:
    chosen = [(label, text) for label, text in examples if label in (name, OPPOSITES[name])]
    inputs = np.array([features(text, encoder) for _, text in chosen])
    truth = np.array([label == name for label, _ in chosen])
    model = LogisticRegression(C=8, class_weight="balanced", max_iter=1000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(model, inputs, truth, cv=folds)
    print(
        f"{name}: {len(chosen)} examples, held-out precision "
        f"{precision_score(truth, held_out):.2f}, recall {recall_score(truth, held_out):.2f}"
    )
    model.fit(inputs, truth)
    return [round(float(weight), 3) for weight in (*model.coef_[0], *model.intercept_)]


def main() -> None:
    encoder = Encoder(FITTED_ENCODER, Settings().cache_dir)
    examples = read_examples()
    weights = {name: fit(name, examples, encoder) for name in OPPOSITES}
    WEIGHTS.write_text(json.dumps(weights) + "\n", "utf-8")


if __name__ == "__main__":
    main()
