"""Waits out rate limits and short outages."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from memory_service.errors import Unavailable

_ATTEMPTS = 10


@dataclass(frozen=True)
class Patience:
    note: Callable[[str], None]
    sleep: Callable[[float], None] = time.sleep

    def __call__[T](self, attempt: Callable[[], T]) -> T:
        """An `Unavailable` that gives no time to wait needs a person, and is raised at once."""
        for _ in range(_ATTEMPTS - 1):
            try:
                return attempt()
            except Unavailable as error:
                if error.retry_after is None:
                    raise
                self.note(f"{error.detail} Trying again in {error.retry_after:.0f} s.")
                self.sleep(error.retry_after)
        return attempt()
