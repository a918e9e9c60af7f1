"""Fit the choice among replies, and the odds that a ticket was solved at all."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from memory_service.encoder import Vector
from workers.extraction.fixes.acts import Message, Weights, softmax
from workers.extraction.fixes.choice import choice_inputs, rank_replies, replies_of, solved_inputs

# A conversation, and where its marked solution is, if it has one.
Marked = tuple[list[Message], int | None]

_CHOICE_PENALTY = 20.0


def fit_replies(threads: list[Marked]) -> Weights:
    weights = {"choice": _fit_choice(threads)}
    examples = [example for thread in threads for example in _endings(*thread)]
    inputs = [solved_inputs(cut, rank_replies(cut, weights)[0]) for cut, _, _ in examples]
    _, solved, importance = zip(*examples, strict=True)
    model = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500)
    return weights | {"solved": model.fit(inputs, solved, importance).coef_[0]}


def _fit_choice(threads: list[Marked]) -> Vector:
    """A conditional logit: each thread's replies compete for its one mark."""
    contests = [
        (choice_inputs(messages).astype(float), replies_of(messages).index(at))
        for messages, at in threads
        if at is not None and len(replies_of(messages)) > 1
    ]

    def loss_and_slope(weights: Vector) -> tuple[float, Vector]:
        loss, slope = _CHOICE_PENALTY * weights @ weights / 2, _CHOICE_PENALTY * weights
        for inputs, marked in contests:
            odds = softmax(inputs @ weights)
            loss -= np.log(odds[marked])
            slope += odds @ inputs - inputs[marked]
        return float(loss), slope

    start = np.zeros(contests[0][0].shape[1])
    fitted: Vector = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B").x
    return fitted


def _endings(
    messages: list[Message], at: int | None
) -> Iterator[tuple[list[Message], bool, float]]:
    """The thread, and each way in which an auto-close could have cut it before its solution."""
    if at is not None:
        yield messages, True, 1.0
    first_reply = replies_of(messages)[0]
    ends = range(first_reply + 2, len(messages) + 1 if at is None else at + 1)
    cuts = [messages[:end] for end in ends if not messages[end - 1].by_agent]
    yield from ((cut, False, 1 / len(cuts)) for cut in cuts)
