"""Extraction with an LLM, at Groq or any OpenAI-compatible server."""

from workers.extraction.llm.client import check_llm
from workers.extraction.llm.reader import LlmReader

__all__ = ["LlmReader", "check_llm"]
