"""Transcript in, facts and a fix out."""

from workers.extraction.extractor import Extractor, build_extractor

__all__ = ["Extractor", "build_extractor"]
