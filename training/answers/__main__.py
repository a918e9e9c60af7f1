"""Fit the judge of customers' answers, write it into the package, and score it.

A file beside this one has blocks: a problem, then answers, each after its outcome's letter. All are
invented and model-labelled. `python -m training.fixes` builds on the judge, so run that next.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoTokenizer

from memory_service.settings import Settings
from training.adapting import UNLABELLED, Adapter, Row, adapt
from training.fixes.threads import LETTERS, read_lines
from workers.extraction.fixes.acts import Act
from workers.extraction.fixes.judge import ADAPTER, BASE_MODEL, OUTCOMES, Judge, pair_ids

_EPOCHS = 2
_HELD_OUT = 15
# A problem may be missing, or too long to show its point.
_WITHOUT_PROBLEM = 0.1
_WITH_AN_ASIDE = 0.15
_SMOOTHING = 0.05


class Answer(NamedTuple):
    problem: str
    text: str
    outcome: Act
    is_held_out: bool


def read_answers(file: Path) -> Iterator[Answer]:
    for number, block in enumerate("\n".join(read_lines(file)).strip().split("\n\n")):
        problem, *lines = block.splitlines()
        for line in lines:
            yield Answer(problem, line[2:], LETTERS["customer"][line[0]], number % _HELD_OUT == 0)


def fit_judge(answers: Sequence[Answer]) -> Adapter:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL).backend_tokenizer
    tokenizer.no_padding()
    # These leave a verdict as it is, wherever they stand beside it.
    asides = [one.text for one in answers if one.outcome is Act.THANKS and one.text.isascii()]

    def row(answer: Answer, chance: random.Random) -> Row:
        parts = [answer.text]
        if answer.outcome not in (Act.ASKS, Act.DETAIL) and chance.random() < _WITH_AN_ASIDE:
            parts.insert(chance.randrange(2), chance.choice(asides))
        problem = "" if chance.random() < _WITHOUT_PROBLEM else answer.problem
        ids, start = pair_ids(problem, " ".join(parts), tokenizer)
        labels = [UNLABELLED] * start + [OUTCOMES.index(answer.outcome)] * (len(ids) - start)
        return torch.tensor(ids), torch.tensor(labels)

    def draw_rows(chance: random.Random) -> list[Row]:
        return [row(answer, chance) for answer in answers]

    names = [outcome.name.lower() for outcome in OUTCOMES]
    return adapt(BASE_MODEL, names, draw_rows, _loss, epochs=_EPOCHS, peak_rate=1e-3)


def _loss(scores: torch.Tensor, labels: torch.Tensor) -> Any:
    """The answer's tokens vote by the mean of their scores, as they do in `Judge.odds`."""
    votes = (labels != UNLABELLED)[:, :, None]
    means = (scores * votes).sum(dim=1) / votes.sum(dim=1)
    return torch.nn.functional.cross_entropy(means, labels.amax(dim=1), label_smoothing=_SMOOTHING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true", help="score the judge as it is")
    sets = {f.stem: list(read_answers(f)) for f in sorted(Path(__file__).parent.glob("*.txt"))}
    if not parser.parse_args().measure:
        fitted = [one for own in sets.values() for one in own if not one.is_held_out]
        np.savez_compressed(ADAPTER, allow_pickle=False, **fit_judge(fitted))
    judge = Judge(Settings().cache_dir)
    for name, own in sets.items():
        right = [
            judge.odds(one.problem, one.text).argmax() == one.outcome
            for one in own
            if one.is_held_out
        ]
        print(f"{name}: {np.mean(right):.2f} of {len(right)} held-out answers")


if __name__ == "__main__":
    main()
