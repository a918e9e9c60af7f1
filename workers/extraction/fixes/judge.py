"""Reads a customer's answer beside their problem, with a model that `training.answers` adapted.

"It's dry" and "it's still there" are good or bad news only in view of what was wrong.
"""

from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from anonymization.onnx_models import OnnxModel
from anonymization.spelling import dotted
from memory_service.encoder import Vector
from workers.extraction.fixes.acts import NO_ODDS, Act

# It has learned whether two sentences contradict each other, and the service's encoder hasn't.
BASE_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
ADAPTER = Path(__file__).with_name("judge.npz")
OUTCOMES = (
    Act.WORKED, Act.FAILED, Act.LATER, Act.THANKS, Act.ALONE, Act.LAPSED, Act.ASKS, Act.DETAIL,
)  # fmt: skip

_PROBLEM_TOKENS = 32
# A long answer gives its verdict at its start or its end.
_FIRST_TOKENS, _LAST_TOKENS = 56, 32
_CHARACTERS = 1000


class Judge:
    def __init__(self, cache_dir: Path) -> None:
        self._model = OnnxModel(BASE_MODEL, "tagging", cache_dir, ADAPTER)

    def odds(self, problem: str, answer: str) -> Vector:
        """For each act, the probability that the answer comes down to it."""
        ids, start = pair_ids(problem, answer, self._model.tokenizer)
        odds = NO_ODDS.copy()
        odds[list(OUTCOMES)] = np.exp(np.log(self._model.run(ids)[start:] + 1e-12).mean(axis=0))
        odds /= odds.sum()
        return odds


def pair_ids(problem: str, answer: str, tokenizer: Tokenizer) -> tuple[list[int], int]:
    """The model's input, and where the answer starts in it."""
    if len(answer) > 2 * _CHARACTERS:
        answer = f"{answer[:_CHARACTERS]} {answer[-_CHARACTERS:]}"
    told, (_, *said) = (
        tokenizer.encode(dotted(text)).ids for text in (problem[:_CHARACTERS], answer)
    )
    del told[_PROBLEM_TOKENS:-1], said[_FIRST_TOKENS:-_LAST_TOKENS]
    return told + said, len(told)
