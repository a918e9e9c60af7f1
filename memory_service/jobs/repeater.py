"""A thread that repeats one step, and outlives the step's failures."""

import logging
import threading
from collections.abc import Callable
from typing import Self

from memory_service.errors import Unavailable

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE_SECONDS = 1.0
_STOP_SECONDS = 10


class Repeater:
    """Calls `step` every `seconds` inside a `with` block, and at once while it returns True."""

    def __init__(self, name: str, step: Callable[[], object], seconds: float) -> None:
        self._step = step
        self._seconds = seconds
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        pause, outage = self._seconds, None
        while not self._stopping.wait(pause):
            try:
                pause, outage = 0 if self._step() is True else self._seconds, None
            except Unavailable as error:
                if error.detail != outage:
                    log.warning("The %s is waiting: %s", self._thread.name, error.detail)
                pause, outage = _PAUSE_AFTER_FAILURE_SECONDS, error.detail
            except Exception:
                log.exception("The %s failed, and will try again.", self._thread.name)
                pause = max(self._seconds, _PAUSE_AFTER_FAILURE_SECONDS)
