"""The fitted weights. `python -m training.resolutions` writes their file."""

import json
from collections.abc import Mapping
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Signals = dict[str, float]


def load_weights(name: str) -> Signals:
    weights: Signals = json.loads(WEIGHTS_FILE.read_text("utf-8"))[name]
    return weights


def weigh(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(value * weights[name] for name, value in signals.items())
