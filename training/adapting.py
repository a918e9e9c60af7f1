"""Adapts an encoder to labelling tokens, with a low-rank change to each of its matrices."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from transformers import AutoModelForTokenClassification

UNLABELLED = -100
_RANK = 32
_BATCH = 32

# A text's token ids, and its tokens' labels.
Row = tuple[torch.Tensor, torch.Tensor]
Adapter = dict[str, NDArray[Any]]


class _Adapted(nn.Module):
    def __init__(self, fixed: nn.Linear) -> None:
        super().__init__()
        self.fixed = fixed
        self.down = nn.Parameter(torch.randn(_RANK, fixed.in_features) / fixed.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(fixed.out_features, _RANK))

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.fixed(inputs) + inputs @ self.down.T @ self.up.T


def adapt(
    base_model: str,
    labels: Sequence[str],
    draw_rows: Callable[[random.Random], list[Row]],
    loss_of: Callable[[torch.Tensor, torch.Tensor], Any],
    *,
    epochs: int,
    peak_rate: float,
) -> Adapter:
    """Rows are drawn anew for each epoch. `loss_of` takes a batch's scores and its labels."""
    torch.manual_seed(0)
    chance, model = random.Random(0), _adaptable(base_model, len(labels))
    rounds = [_batches(draw_rows(chance), chance) for _ in range(epochs)]
    fitted = {name: each for name, each in model.named_parameters() if each.requires_grad}
    optimizer = torch.optim.AdamW(fitted.values(), fused=True)
    steps = sum(map(len, rounds))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, peak_rate, steps, pct_start=0.06, anneal_strategy="linear", cycle_momentum=False
    )
    for epoch, batches in enumerate(rounds, 1):
        losses = []
        for batch in batches:
            ids = nn.utils.rnn.pad_sequence([ids for ids, _ in batch], batch_first=True)
            right = nn.utils.rnn.pad_sequence([own for _, own in batch], True, UNLABELLED)
            loss = loss_of(model(input_ids=ids, attention_mask=ids != 0).logits, right)
            loss.backward()
            nn.utils.clip_grad_norm_(fitted.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            losses.append(loss.item())
        print(f"Epoch {epoch} of {epochs}: loss {np.mean(losses):.3f}", flush=True)
    stored = {_stored_name(name): each.detach().half().numpy() for name, each in fitted.items()}
    return stored | {"labels": np.array(labels)}


def _adaptable(name: str, labels: int) -> Any:
    model = AutoModelForTokenClassification.from_pretrained(
        name, num_labels=labels, attention_probs_dropout_prob=0.0, ignore_mismatched_sizes=True
    )
    model.base_model.requires_grad_(False)
    for path, module in list(model.base_model.named_modules()):
        if isinstance(module, nn.Linear):
            model.base_model.set_submodule(path, _Adapted(module))
    return model.train()


def _stored_name(name: str) -> str:
    """The factors go by the name of the matrix that they change."""
    module, _, part = name.rpartition(".")
    return f"{module}.weight.{part}" if part in ("up", "down") else name


def _batches(rows: list[Row], chance: random.Random) -> list[list[Row]]:
    """Rows of like length go together, which spares the padding."""
    rows.sort(key=lambda row: len(row[0]) + 3 * chance.random())
    batches = [rows[first : first + _BATCH] for first in range(0, len(rows), _BATCH)]
    chance.shuffle(batches)
    return batches
