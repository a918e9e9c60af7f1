"""Fit the sentence classifiers, one for customers and one for agents."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memory_service.encoder import Encoder
from training.fixes.forum import Thread, digest
from training.fixes.variations import Example, order_variations, variations
from workers.extraction.fixes.acts import Act, Weights
from workers.extraction.fixes.wording import READ_CHARACTERS, TERM_SLOTS, term_slots
from workers.extraction.sentences import sentences

_FOLDER = Path(__file__).parent
_MEANING_SCALE = 2.0
_VARIATION_WEIGHT = 0.3


def fit_acts(role: str, threads: list[Thread], encoder: Encoder) -> Weights:
    written = list(read_examples(f"{role}.txt"))
    labelled = written + _forum_examples(role, threads)
    varied = list(variations(written, role))
    texts, acts = zip(*labelled, *varied, strict=True)
    importance = [1.0] * len(labelled) + [_VARIATION_WEIGHT] * len(varied)
    return _fit(texts, acts, importance, encoder)


def fit_instructions(threads: list[Thread], encoder: Encoder) -> Weights:
    orders = [*read_examples("instructions.txt"), *order_variations()]
    ordinary = [text for name in ("customer.txt", "agent.txt") for text, _ in read_examples(name)]
    ordinary += _forum_sentences("agent", threads)[::2] + _forum_sentences("customer", threads)[::6]
    others = [(text, Act.CHATTER) for text in ordinary]
    texts, acts = zip(*orders, *others, strict=True)
    return _fit(texts, acts, [1.0] * len(texts), encoder)


def _fit(
    texts: tuple[str, ...], acts: tuple[Act, ...], importance: list[float], encoder: Encoder
) -> Weights:
    # Rare acts count for more, but not so much that they are seen everywhere.
    evened = {act: (len(acts) / count) ** 0.5 / 3 for act, count in Counter(acts).items()}
    model = LogisticRegression(C=5, class_weight=evened, max_iter=300)
    model.fit(_features(texts, encoder), np.array(acts), importance)
    rows = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:
        # With two classes, scikit-learn scores the second against a first of zero.
        rows = np.hstack([np.zeros_like(rows), rows])
    return {
        "acts": model.classes_,
        "meaning": rows[: encoder.size] * _MEANING_SCALE,
        "terms": rows[encoder.size : -1],
        "bias": rows[-1],
    }


def read_examples(name: str) -> Iterator[Example]:
    act = Act.CHATTER
    for line in (_FOLDER / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            act = Act[line.strip("[]").upper()]
        elif line and not line.startswith("#"):
            yield from ((text, act) for text in line.split(" | "))


def _forum_examples(role: str, threads: list[Thread]) -> list[Example]:
    labels = dict(read_examples(f"{role}_forum.txt"))
    texts = _forum_sentences(role, threads)
    return [(text, labels[digest(text)]) for text in texts if digest(text) in labels]


def _forum_sentences(role: str, threads: list[Thread]) -> list[str]:
    turns = (turn for thread in threads for turn in thread.transcript.turns if turn.role == role)
    return sorted({text for turn in turns for text in sentences(turn.text)})


def _features(texts: tuple[str, ...], encoder: Encoder) -> sparse.csr_matrix:
    terms = sparse.lil_matrix((len(texts), TERM_SLOTS))
    for row, text in enumerate(texts):
        slots, strength = term_slots(text)
        terms[row, slots] = strength
    meaning = np.array([encoder.document(text[:READ_CHARACTERS]) for text in texts])
    return sparse.hstack([meaning * _MEANING_SCALE, terms]).tocsr()
