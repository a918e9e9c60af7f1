"""Presidio's analyzer and anonymizer, set up to load no spaCy model, no torch and no list."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from anonymization.findings import TYPES, Finder, Finding, find_all


class _Hidden:
    """An import hook that refuses torch and transformers to the thread that made it."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in ("torch", "transformers") and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name, name=name)


@contextmanager
def _without_torch() -> Iterator[None]:
    """spaCy and Presidio import torch whenever it is installed, which costs seconds and 300 MB."""
    hook = _Hidden()
    sys.meta_path.insert(0, hook)
    try:
        yield
    finally:
        sys.meta_path.remove(hook)


with _without_torch():
    import presidio_anonymizer
    from presidio_analyzer import (
        AnalyzerEngine,
        LocalRecognizer,
        RecognizerRegistry,
        RecognizerResult,
    )
    from presidio_analyzer.nlp_engine import NoOpNlpEngine
    from presidio_analyzer.predefined_recognizers import CryptoRecognizer


class _Recognizer(LocalRecognizer):
    """Runs our finders. Unlike Presidio's own pattern recognizer, it lets every error through."""

    def __init__(self, finders: Iterable[Finder]) -> None:
        super().__init__(supported_entities=list(TYPES))
        self._finders = finders

    def load(self) -> None:
        """The finders come ready."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: object = None
    ) -> list[RecognizerResult]:
        findings = find_all(self._finders, text)
        return [RecognizerResult(found.type, found.start, found.end, 1.0) for found in findings]


class Presidio:
    def __init__(self) -> None:
        self._analyzer = AnalyzerEngine(
            registry=RecognizerRegistry([CryptoRecognizer(supported_entity="ID")]),
            nlp_engine=NoOpNlpEngine([{"lang_code": "en", "model_name": "none"}]),
        )
        self._anonymizer = presidio_anonymizer.AnonymizerEngine()

    def find(self, text: str, finders: Iterable[Finder]) -> list[Finding]:
        results = self._analyzer.analyze(text, "en", ad_hoc_recognizers=[_Recognizer(finders)])
        return [Finding(result.entity_type, result.start, result.end) for result in results]

    def replace(self, text: str, findings: Iterable[Finding]) -> str:
        results = [
            presidio_anonymizer.RecognizerResult(found.type, found.start, found.end, 1.0)
            for found in findings
        ]
        return self._anonymizer.anonymize(text, results, merge_entities_with_spaces=False).text
