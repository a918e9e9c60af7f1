"""Chooses an extractor, and applies the same rules after either."""

from dataclasses import replace
from typing import Protocol

from memory_service.encoder import Encoder
from memory_service.llm import llm_endpoint
from memory_service.settings import Settings
from memory_service.tickets.transcript import Extraction, Transcript
from workers.extraction.facts import Tagger, find_facts, review_facts
from workers.extraction.fixes import FixFinder, Judge, review_fix

# The fitted weights hold for this model alone, whichever one the service searches with.
FITTED_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Reader(Protocol):
    def read(self, transcript: Transcript) -> Extraction: ...


class LocalReader:
    def __init__(self, encoder: Encoder, tagger: Tagger, judge: Judge) -> None:
        self._tagger = tagger
        self._fixes = FixFinder(encoder, judge)

    def read(self, transcript: Transcript) -> Extraction:
        facts = find_facts(transcript, self._tagger)
        return Extraction(tuple(facts), self._fixes.find(transcript))


class Extractor:
    def __init__(self, reader: Reader, encoder: Encoder) -> None:
        self._reader = reader
        self._encoder = encoder

    def extract(self, transcript: Transcript) -> Extraction:
        """Raises `Unavailable` when the job should wait, `Unprocessable` when it failed."""
        found = self._reader.read(transcript)
        fix = found.fix and review_fix(found.fix, transcript, self._encoder)
        return replace(found, facts=review_facts(found.facts, transcript, self._encoder), fix=fix)


def build_extractor(settings: Settings, encoder: Encoder) -> Extractor:
    if encoder.name != FITTED_ENCODER:
        encoder = Encoder(FITTED_ENCODER, settings.cache_dir)
    endpoint = llm_endpoint(settings)
    if endpoint is None or settings.extractor == "local":
        tagger = Tagger(FITTED_ENCODER, settings.cache_dir)
        return Extractor(LocalReader(encoder, tagger, Judge(settings.cache_dir)), encoder)
    # The SDK is slow to import, and most installations never call it.
    from workers.extraction.llm import LlmReader

    return Extractor(LlmReader(endpoint), encoder)
