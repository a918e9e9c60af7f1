"""The operator's own words, domains and id formats."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Rules:
    """Terms match as whole words in any letter case. A term on both lists is removed."""

    keep_terms: tuple[str, ...] = ()
    remove_terms: tuple[str, ...] = ()
    public_domains: tuple[str, ...] = ()
    id_patterns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for pattern in self.id_patterns:
            try:
                matches_nothing = re.fullmatch(pattern, "")
            except re.error as error:
                raise ValueError(
                    f"id_patterns: {pattern!r} is not a regular expression: {error}"
                ) from None
            if matches_nothing:
                raise ValueError(f"id_patterns: {pattern!r} matches the empty text")
        for domain in self.public_domains:
            if not re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", domain):
                raise ValueError(f"public_domains: {domain!r} is not a domain such as example.com")

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read a TOML file whose keys are this class's fields, each a list of strings."""
        try:
            settings = tomllib.loads(Path(path).read_text("utf-8-sig"))
            return cls(**{key: _strings(key, value) for key, value in settings.items()})
        except OSError as error:
            raise ValueError(f"{path}: {error.strerror}") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def extended(self, keep: Iterable[str] = (), remove: Iterable[str] = ()) -> Self:
        """Return a copy with more terms to keep and to remove."""
        return replace(
            self,
            keep_terms=tuple(dict.fromkeys((*self.keep_terms, *keep))),
            remove_terms=tuple(dict.fromkeys((*self.remove_terms, *remove))),
        )


def _strings(key: str, value: object) -> tuple[str, ...]:
    keys = [field.name for field in fields(Rules)]
    if key not in keys:
        raise ValueError(f"unknown key {key!r}; the keys are {', '.join(keys)}")
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"{key} must be a list of strings")
    return tuple(item.strip() for item in value if item.strip())
