"""Marks the facts in a sentence, with an encoder that `python -m training.facts` adapted."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from anonymization.onnx_models import OnnxModel
from anonymization.spelling import dotted
from memory_service.encoder import Span, Vector
from workers.extraction.facts.marks import Kind, Mark
from workers.extraction.facts.statement import Effect

ADAPTER = Path(__file__).with_name("adapter.npz")
ASKED = " [SEP] "
"""Stands between an agent's question and the short answer to it."""

# Each token gets one label from each group.
PLACES = ("outside", "begins", "continues")
KINDS = tuple(Kind)
EFFECTS = (Effect.STATES, Effect.ADDS, Effect.REPLACES, Effect.ENDS)

_GROUP_STARTS = (len(PLACES), len(PLACES) + len(KINDS))
_SURE = 0.8
# Half a name is worse than a word too many, so a mark goes on in doubt.
_GOES_ON, _STAYS_WHOLE = 0.25, 0.4
_WORDS = 60
# A mark takes "115.8.1", "C++" or "Fritz!Box" whole, but not a possessive or a Turkish ending.
_WORD = re.compile(r"(?:(?<!\S)\.)?\w(?:[\w+#]|[.!&:-](?=\w)|,(?=\d{3}\b))*|\S")
_PUNCTUATION = re.compile(r"\W")


class Tagger:
    def __init__(self, encoder_name: str, cache_dir: Path) -> None:
        self._model = OnnxModel(encoder_name, "tagging", cache_dir, ADAPTER)

    def marks(self, text: str) -> Iterator[Mark]:
        words = [word.span() for word in _WORD.finditer(text)]
        # The model has seen no longer sentences than this.
        for first in range(0, len(words), _WORDS):
            yield from self._marks(text, words[first : first + _WORDS])

    def _marks(self, text: str, words: Sequence[Span]) -> Iterator[Mark]:
        places, kinds, effects = self._read(text, words)
        for whole in _runs(places):
            # Punctuation may stand inside a mark, but not at its ends.
            run = [at for at in whole if not _PUNCTUATION.fullmatch(text, *words[at])]
            if run and (odds := float(1 - places[run, 0].min())) > _SURE:
                kind, effect = kinds[run].sum(axis=0).argmax(), effects[run].sum(axis=0).argmax()
                yield Mark(words[run[0]][0], words[run[-1]][1], KINDS[kind], EFFECTS[effect], odds)

    def _read(self, text: str, words: Sequence[Span]) -> list[Vector]:
        """For each group of labels, their odds at each word's first token."""
        start, end = words[0][0], words[-1][1]
        tokens = self._model.tokenizer.encode(dotted(text[start:end]))
        tokens.truncate(self._model.about["window"])
        ends = [start + end for _, end in tokens.offsets[:-1]]
        firsts = np.searchsorted(ends, [start for start, _ in words], side="right")
        groups = np.split(self._model.run(tokens)[firsts], _GROUP_STARTS, axis=1)
        return [group / group.sum(axis=1, keepdims=True) for group in groups]


def _runs(places: Vector) -> list[list[int]]:
    """The words of each likely mark."""
    runs: list[list[int]] = []
    for at, (outside, begins, continues) in enumerate(places):
        if runs and runs[-1][-1] == at - 1 and continues > max(_GOES_ON, _STAYS_WHOLE * begins):
            runs[-1].append(at)
        elif outside < 0.5:
            runs.append([at])
    return runs
