"""Adapts the encoder to tagging, with a low-rank change to each of its matrices."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from transformers import AutoModelForTokenClassification, AutoTokenizer

from training.facts.examples import Example, varied
from training.facts.frames import framed
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.facts.tagger import EFFECTS, KINDS, PLACES, dotted

_LABELS = [*PLACES, *KINDS, *(effect.name.lower() for effect in EFFECTS)]
_GROUPS = (len(PLACES), len(KINDS), len(EFFECTS))
_GROUP_WEIGHTS = (1.0, 0.2, 0.25)
_UNLABELLED = -100
_RANK = 32
_EPOCHS = 8
# New ones are made for each epoch.
_FRAMED = 5500
_BATCH = 32
_PEAK_RATE = 2e-3

Row = tuple[torch.Tensor, torch.Tensor]


class _Adapted(nn.Module):
    def __init__(self, fixed: nn.Linear) -> None:
        super().__init__()
        self.fixed = fixed
        self.down = nn.Parameter(torch.randn(_RANK, fixed.in_features) / fixed.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(fixed.out_features, _RANK))

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.fixed(inputs) + inputs @ self.down.T @ self.up.T


def fit_adapter(invented: Sequence[Example], real: Sequence[Example]) -> dict[str, NDArray[Any]]:
    torch.manual_seed(0)
    chance, model = random.Random(0), _adaptable()
    tokenizer = AutoTokenizer.from_pretrained(FITTED_ENCODER)
    fitted = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimizer = torch.optim.AdamW(fitted.values(), fused=True)
    steps = _EPOCHS * -(-(len(invented) + len(real) + _FRAMED) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _PEAK_RATE, steps, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for epoch in range(_EPOCHS):
        examples = [*varied(invented, chance), *real, *framed(invented, _FRAMED, chance)]
        rows = [_row(example, tokenizer) for example in examples]
        losses = []
        for batch in _batches(rows, chance):
            loss = _loss(model, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(fitted.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            losses.append(loss.item())
        print(f"Epoch {epoch + 1} of {_EPOCHS}: loss {np.mean(losses):.3f}", flush=True)
    stored = {_stored_name(name): each.detach().half().numpy() for name, each in fitted.items()}
    return stored | {"labels": np.array(_LABELS)}


def _adaptable() -> Any:
    model = AutoModelForTokenClassification.from_pretrained(
        FITTED_ENCODER, num_labels=len(_LABELS), attention_probs_dropout_prob=0.0
    )
    model.base_model.requires_grad_(False)
    for name, module in list(model.base_model.named_modules()):
        if isinstance(module, nn.Linear):
            model.base_model.set_submodule(name, _Adapted(module))
    return model.train()


def _stored_name(name: str) -> str:
    """The factors go by the name of the matrix that they change."""
    module, _, part = name.rpartition(".")
    return f"{module}.weight.{part}" if part in ("up", "down") else name


def _row(example: Example, tokenizer: Any) -> Row:
    """The tokens' ids, and each token's place, kind and effect."""
    tokens = tokenizer(dotted(example.text), return_offsets_mapping=True)
    labels = []
    for start, end in tokens["offset_mapping"]:
        label = [0, _UNLABELLED, _UNLABELLED]
        for mark in example.marks:
            if mark.start < end and start < mark.end:
                place = PLACES.index("begins" if start <= mark.start else "continues")
                label = [place, KINDS.index(mark.kind), EFFECTS.index(mark.effect)]
        labels.append(label)
    return torch.tensor(tokens["input_ids"]), torch.tensor(labels)


def _batches(rows: list[Row], chance: random.Random) -> list[list[Row]]:
    """Rows of like length go together, which spares the padding."""
    rows.sort(key=lambda row: len(row[0]) + 3 * chance.random())
    batches = [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
    chance.shuffle(batches)
    return batches


def _loss(model: Any, batch: Sequence[Row]) -> Any:
    ids = nn.utils.rnn.pad_sequence([ids for ids, _ in batch], batch_first=True)
    labels = nn.utils.rnn.pad_sequence([labels for _, labels in batch], True, _UNLABELLED)
    scores = model(input_ids=ids, attention_mask=ids != 0).logits.flatten(0, 1)
    groups = zip(scores.split(_GROUPS, dim=1), labels.flatten(0, 1).T, _GROUP_WEIGHTS, strict=True)
    return sum(
        weight * nn.functional.cross_entropy(own, right)
        for own, right, weight in groups
        if right.max() >= 0
    )
