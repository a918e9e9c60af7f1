"""Fits the tagger: each token's place in a mark, the mark's kind, and its effect."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoTokenizer

from anonymization.spelling import dotted
from training.adapting import UNLABELLED, Adapter, Row, adapt
from training.facts.examples import Example, varied
from training.facts.frames import framed
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.facts.tagger import EFFECTS, KINDS, PLACES

_LABELS = [*PLACES, *KINDS, *(effect.name.lower() for effect in EFFECTS)]
_GROUPS = (len(PLACES), len(KINDS), len(EFFECTS))
_GROUP_WEIGHTS = (1.0, 0.2, 0.25)
_EPOCHS = 8
_FRAMED = 5500


def fit_adapter(invented: Sequence[Example], real: Sequence[Example]) -> Adapter:
    tokenizer = AutoTokenizer.from_pretrained(FITTED_ENCODER)

    def draw_rows(chance: random.Random) -> list[Row]:
        examples = [*varied(invented, chance), *real, *framed(invented, _FRAMED, chance)]
        return [_row(example, tokenizer) for example in examples]

    return adapt(FITTED_ENCODER, _LABELS, draw_rows, _loss, epochs=_EPOCHS, peak_rate=2e-3)


def _row(example: Example, tokenizer: Any) -> Row:
    tokens = tokenizer(dotted(example.text), return_offsets_mapping=True)
    labels = []
    for start, end in tokens["offset_mapping"]:
        label = [0, UNLABELLED, UNLABELLED]
        for mark in example.marks:
            if mark.start < end and start < mark.end:
                place = PLACES.index("begins" if start <= mark.start else "continues")
                label = [place, KINDS.index(mark.kind), EFFECTS.index(mark.effect)]
        labels.append(label)
    return torch.tensor(tokens["input_ids"]), torch.tensor(labels)


def _loss(scores: torch.Tensor, labels: torch.Tensor) -> Any:
    by_group = scores.flatten(0, 1).split(_GROUPS, dim=1)
    return sum(
        weight * torch.nn.functional.cross_entropy(own, right)
        for own, right, weight in zip(by_group, labels.flatten(0, 1).T, _GROUP_WEIGHTS, strict=True)
        if right.max() >= 0
    )
