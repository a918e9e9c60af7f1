"""The entry point for scrubbing. The layers and their libraries are imported on first use."""

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from anonymization.gate import SafeText, admit
from anonymization.identity import Identity
from anonymization.rules import Rules

if TYPE_CHECKING:
    from anonymization.layers import Models, Scrubbing

DEFAULT_NER_MODEL = "dslim/distilbert-NER"
_NOBODY = Identity()
_NO_RULES = Rules()


class Anonymizer:
    """Cheap to build and safe to share between threads."""

    def __init__(self, *, ner_model: str, cache_dir: Path, seconds_per_text: float = 60) -> None:
        self._ner_model = ner_model
        self._cache_dir = cache_dir
        self._seconds_per_text = seconds_per_text
        self._models: Models | None = None
        self._loading = threading.Lock()

    def prepare(self) -> None:
        """Fetch and export the models that aren't cached yet, without loading them."""
        from anonymization.onnx_models import exported
        from anonymization.words.likeness import WORD_ENCODER

        exported(self._ner_model, "tagging", self._cache_dir)
        exported(WORD_ENCODER, "embedding", self._cache_dir)

    def scrub(self, text: str, identity: Identity = _NOBODY, rules: Rules = _NO_RULES) -> SafeText:
        """Put placeholders for what is personal. Never raises; a second scrub changes nothing."""
        return admit(text, lambda: self._start(identity, rules))

    def _start(self, identity: Identity, rules: Rules) -> Scrubbing:
        with self._loading:
            from anonymization.layers import Models, Scrubbing

            self._models = self._models or Models(self._ner_model, self._cache_dir)
        return Scrubbing(self._models, identity, rules, time.monotonic() + self._seconds_per_text)
