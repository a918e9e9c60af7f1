"""Every setting, read from `SUPPORT_MEMORY_*` variables and validated at start."""

import os
from pathlib import Path
from typing import Literal, Self

import platformdirs
from pydantic import (
    AliasChoices,
    Field,
    FilePath,
    HttpUrl,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from memory_service.errors import Invalid
from memory_service.helpdesks.settings import HelpdeskSettings

GROQ_URL = "https://api.groq.com/openai/v1"
PREFIX = "SUPPORT_MEMORY_"
_SHORTEST_PUBLIC_KEY = 16
_SCHEMES = {
    "database_url": ("postgresql://", "postgres://", "postgresql+psycopg://"),
    "redis_url": ("redis://", "rediss://"),
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="__",
        env_ignore_empty=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
        populate_by_name=True,
        frozen=True,
    )

    data_dir: Path = Path("data")
    """Holds the embedded ledger and index."""
    cache_dir: Path = platformdirs.user_cache_path("support-memory")
    """Holds the converted models."""
    host: str = "127.0.0.1"
    """The address that `serve` binds."""
    port: int = Field(8000, ge=1, le=65535)
    """The port that `serve` binds."""
    admin_key: SecretStr | None = None
    """An admin key. Without it, the first start makes one."""
    rate_limit: int = Field(5000, ge=1)
    """Requests a second that one key may send to one API process."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`debug` adds a line for every request that succeeds."""

    database_url: SecretStr | None = None
    """A `postgresql://` URL for the ledger. Without it, SQLite in the data folder."""
    redis_url: SecretStr | None = None
    """A `redis://` URL for Celery workers. Without it, `serve` runs its own workers."""
    qdrant_url: HttpUrl | None = None
    """A Qdrant server for the index. Without it, Qdrant Edge in the data folder."""
    qdrant_api_key: SecretStr | None = None
    """The Qdrant server's API key."""
    qdrant_shards: int = Field(1, ge=1)
    """Shards of each collection on the Qdrant server."""
    qdrant_replicas: int = Field(1, ge=1)
    """Copies of each shard on the Qdrant server."""
    workers: int = Field(2, ge=0)
    """Processes that `worker` runs. Without Redis, `serve` runs one, and all for a backlog."""
    lease_seconds: float = Field(30, ge=1)
    """How long a silent worker or committer keeps its work before another takes over."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """Any sentence-transformers model, by name or folder. Run `reindex` after a change."""
    ner_model: str | None = None
    """Another Hugging Face token classifier for finding names."""
    privacy_rules: FilePath | None = None
    """A TOML file of your own keep-terms, public domains and id patterns."""
    review_all: bool = False
    """Hold every new resolution until an admin approves it."""
    retention_days: int | None = Field(None, ge=1)
    """Forget a ticket's transcript and history this long after it closed."""

    groq_api_key: SecretStr | None = Field(None, validation_alias=AliasChoices("GROQ_API_KEY"))
    """Turns on the LLM, at Groq."""
    llm_url: HttpUrl | None = None
    """Turns on the LLM, at any OpenAI-compatible server: the URL before `/chat/completions`."""
    llm_api_key: SecretStr | None = None
    """The key for that server. The Groq key is never sent there."""
    llm_model: str = "openai/gpt-oss-120b"
    """The model that extracts and replies."""
    extractor: Literal["auto", "local"] = "auto"
    """`auto` extracts with the LLM when there is one; `local` keeps the LLM for replies."""
    team_file: FilePath | None = None
    """A TOML file that describes a team of specialist agents."""
    helpdesks: HelpdeskSettings = HelpdeskSettings()
    """Helpdesk addresses and credentials."""

    @field_validator("database_url", "redis_url")
    @classmethod
    def _known_scheme(cls, url: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        schemes = _SCHEMES[str(info.field_name)]
        if url and not url.get_secret_value().startswith(schemes):
            raise ValueError(f"it must start with {schemes[0]}")
        return url

    @model_validator(mode="after")
    def _strong_key_off_loopback(self) -> Self:
        is_public = self.host not in ("127.0.0.1", "::1", "localhost")
        if is_public and self.admin_key and len(self.admin_key) < _SHORTEST_PUBLIC_KEY:
            raise ValueError(
                f"{PREFIX}ADMIN_KEY needs {_SHORTEST_PUBLIC_KEY} characters or more"
                " when the service is reachable from other machines"
            )
        return self


def is_deployment_variable(name: str) -> bool:
    """Whether it could lead a scratch service to the user's stores or LLM. Models are shared."""
    return name.startswith((PREFIX, "GROQ_")) and name != f"{PREFIX}CACHE_DIR"


def load_settings(**options: object) -> Settings:
    """Read the settings. Given options go into the environment, for child processes to see."""
    for name, value in options.items():
        if value is not None:
            os.environ[PREFIX + name.upper()] = str(value)
    try:
        return Settings()
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = "__".join(map(str, fault["loc"])).upper()
            faults.append(f"{PREFIX}{name}: {fault['msg']}" if name else fault["msg"])
        raise Invalid("; ".join(faults).replace("Value error, ", "")) from None
