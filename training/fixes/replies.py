"""Fit the choice among replies, and the odds that a ticket was solved at all."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from memory_service.encoder import Vector
from training.fixes.tables import term_rows
from training.fixes.threads import Thread
from workers.extraction.fixes.acts import Message
from workers.extraction.fixes.choice import contender, rank_replies, replies_of, solved_inputs
from workers.extraction.fixes.reading import Weights
from workers.extraction.fixes.wording import PHRASE_SLOTS

# A conversation, and where its marked solution is, if it has one.
Marked = tuple[list[Message], int | None]

_CHOICE_PENALTY = 15.0
# In invented threads the solution is plainer, and later, than in real ones.
_INVENTED_IN_THE_CHOICE = 0.3
# A phrase in fewer messages than this gets no weight, so none can tell of one person's words.
_LEAST_MESSAGES = 3
_PHRASE_SCALE = 1.2


def fit_replies(threads: Mapping[Thread, Marked]) -> Weights:
    weights = _fit_choice(threads)
    examples = [
        (solved_inputs(cut, rank_replies(cut, weights)[0]), is_solved, thread.weight * share)
        for thread, marked in threads.items()
        for cut, is_solved, share in _endings(*marked)
    ]
    model = LogisticRegression(alpha=1 / 0.15, fit_intercept=False, max_iter=500)
    return weights | {"solved": model.fit(*zip(*examples, strict=True)).coef_[0]}


def _fit_choice(threads: Mapping[Thread, Marked]) -> Weights:
    """A conditional logit: each thread's replies compete for its one mark."""
    solved = [(messages, at) for messages, at in threads.values() if at is not None]
    invented = [thread.is_invented for thread, (_, at) in threads.items() if at is not None]
    importance = np.where(invented, _INVENTED_IN_THE_CHOICE, 1.0)
    places = [replies_of(messages) for messages, _ in solved]
    contenders = [
        contender(m, at) for (m, _), own in zip(solved, places, strict=True) for at in own
    ]
    sizes = [len(own) for own in places]
    starts, contest = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    marked = starts + [own.index(at) for (_, at), own in zip(solved, places, strict=True)]
    evidence, replies, responses = zip(*contenders, strict=True)
    phrases = [term_rows(side, PHRASE_SLOTS) for side in (replies, responses)]
    scales = np.concatenate([np.ones(len(evidence[0])), *map(_rarity, phrases)])
    inputs = sparse.hstack([np.array(evidence), *phrases], "csr") @ sparse.diags(scales)

    def loss_and_slope(weights: Vector) -> tuple[float, Vector]:
        raised = np.exp(inputs @ weights)
        odds = raised / np.add.reduceat(raised, starts)[contest]
        loss = _CHOICE_PENALTY * weights @ weights / 2 - importance @ np.log(odds[marked])
        odds[marked] -= 1
        return float(loss), _CHOICE_PENALTY * weights + (odds * importance[contest]) @ inputs

    fitted = minimize(loss_and_slope, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x
    parts = np.split(fitted * scales, [-2 * PHRASE_SLOTS, -PHRASE_SLOTS])
    return dict(zip(contenders[0]._fields, parts, strict=True))


def _rarity(phrases: sparse.csr_matrix) -> Vector:
    seen = phrases.getnnz(axis=0)
    rarity: Vector = (1 + np.log(phrases.shape[0] / (1 + seen))) * (seen >= _LEAST_MESSAGES)
    return _PHRASE_SCALE * rarity


def _endings(
    messages: list[Message], at: int | None
) -> Iterator[tuple[list[Message], bool, float]]:
    """The thread, and each way in which an auto-close could have cut it before its solution."""
    yield messages, at is not None, 1.0
    ends = range(replies_of(messages)[0] + 2, len(messages) if at is None else at + 1)
    cuts = [messages[:end] for end in ends if not messages[end - 1].by_agent]
    yield from ((cut, False, 1 / len(cuts)) for cut in cuts)
