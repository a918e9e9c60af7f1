"""Where the LLM is, for extraction and replies alike."""

import os
from dataclasses import dataclass, field

from memory_service.settings import GROQ_URL, Settings


@dataclass(frozen=True)
class LlmEndpoint:
    url: str
    """The URL before `/chat/completions`, with no trailing slash."""
    model: str
    key: str | None = field(repr=False)
    is_groq: bool


def llm_endpoint(settings: Settings) -> LlmEndpoint | None:
    if settings.llm_url:
        key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else None
        return LlmEndpoint(str(settings.llm_url).rstrip("/"), settings.llm_model, key, False)
    if settings.groq_api_key:
        # The Groq SDK's own variable, which points it at a proxy.
        proxy = os.environ.get("GROQ_BASE_URL")
        url = f"{proxy.rstrip('/')}/openai/v1" if proxy else GROQ_URL
        return LlmEndpoint(url, settings.llm_model, settings.groq_api_key.get_secret_value(), True)
    return None
