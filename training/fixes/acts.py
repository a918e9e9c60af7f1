"""Fit the classifiers of sentences and of whole messages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from memory_service.encoder import Encoder, Vector
from memory_service.tickets.transcript import Turn
from training.fixes.tables import term_rows
from training.fixes.threads import ROLES, Thread, read_examples
from training.fixes.variations import order_variations, variations
from workers.extraction.fixes.acts import NO_ODDS, Act, Message, Sentence
from workers.extraction.fixes.judge import Judge
from workers.extraction.fixes.reading import (
    Models,
    Weights,
    classify,
    message_inputs,
    sentence_inputs,
)
from workers.extraction.fixes.wording import TERM_SLOTS, Terms

_inputs = cache(sentence_inputs)


class _Recipe(NamedTuple):
    numbers: float
    """The scale of the numbers, and so how lightly their weights are penalized."""
    terms: float
    evening: float
    """From 0 to 1, how much more a rare act counts. At 1 it would be seen everywhere."""


_SENTENCES = _Recipe(numbers=2.0, terms=1.0, evening=0.4)
_ORDERS = _Recipe(numbers=4.5, terms=2.2, evening=0.5)
_MESSAGES = _Recipe(numbers=1.0, terms=2.0, evening=0.0)
_WRITTEN_WEIGHT, _VARIATION_WEIGHT = 3.0, 1.0
_ALONE_WEIGHT = 0.25


def fit_sentences(role: str, threads: Sequence[Thread], encoder: Encoder) -> Weights:
    said = [(*example, thread.weight) for thread in threads for example in thread.acts[role]]
    examples = said + _written(role)
    return _fit([(_inputs(text, encoder), *rest) for text, *rest in examples], _SENTENCES)


def fit_gists(
    role: str, read: Mapping[Thread, list[Message]], models: Models, encoder: Encoder, judge: Judge
) -> Weights:
    """A message of one written sentence comes down to that sentence's act."""
    examples = [
        (message_inputs(message), thread.gists[message.turn.id], thread.weight)
        for thread, messages in read.items()
        for message in messages
        if message.turn.role == role and message.turn.id in thread.gists
    ]
    gists = {gist for _, gist, _ in examples}
    for text, act, weight in _written(role):
        if act in gists:
            vector, terms = _inputs(text, encoder)
            alone = Sentence(text, vector, terms, classify(vector, terms, models[role]))
            judged = judge.odds("", text) if role == "customer" else NO_ODDS
            message = Message(Turn("", role, text), (alone,), judged=judged)
            examples.append((message_inputs(message), act, weight * _ALONE_WEIGHT))
    return _fit(examples, _MESSAGES)


def fit_instructions(threads: Sequence[Thread], encoder: Encoder) -> Weights:
    orders = [*read_examples("instructions.txt"), *order_variations()]
    ordinary = [example for role in ROLES for example in read_examples(f"{role}.txt")]
    ordinary += [example for thread in threads for example in thread.acts["agent"]][::2]
    ordinary += [example for thread in threads for example in thread.acts["customer"]][::4]
    examples = orders + [(text, Act.CHATTER) for text, _ in ordinary]
    return _fit([(_inputs(text, encoder), act, 1.0) for text, act in examples], _ORDERS)


def fit_openings(encoder: Encoder) -> Weights:
    examples = read_examples("openings.txt")
    return _fit([(_inputs(text, encoder), act, 1.0) for text, act in examples], _ORDERS)


@cache
def _written(role: str) -> list[tuple[str, Act, float]]:
    written = list(read_examples(f"{role}.txt"))
    varied = [(*example, _VARIATION_WEIGHT) for example in variations(written, role)]
    return [(*example, _WRITTEN_WEIGHT) for example in written] + varied


def _fit(examples: list[tuple[tuple[Vector, Terms], Act, float]], recipe: _Recipe) -> Weights:
    inputs, acts, importance = zip(*examples, strict=True)
    numbers = np.array([each for each, _ in inputs]) * recipe.numbers
    terms = term_rows([each for _, each in inputs], TERM_SLOTS) * recipe.terms
    evened = {act: (len(acts) / 9 / n) ** recipe.evening for act, n in Counter(acts).items()}
    model = LogisticRegression(class_weight=evened, max_iter=300, tol=3e-4)
    model.fit(
        sparse.hstack([numbers, terms], "csr", np.float32), np.array(acts), np.array(importance)
    )
    rows = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:
        # With two classes, scikit-learn scores the second against a first of zero.
        rows = np.hstack([np.zeros_like(rows), rows])
    width = numbers.shape[1]
    return {
        "acts": model.classes_,
        "numbers": rows[:width] * recipe.numbers,
        "terms": rows[width:-1] * recipe.terms,
        "bias": rows[-1],
    }
