"""Keeps the embedded worker processes running."""

import logging
import subprocess
import sys
import time
from typing import Self

from memory_service.fields import new_id
from memory_service.jobs.queue import count_due, release
from memory_service.ledger.database import Ledger

log = logging.getLogger(__name__)

_HOLDER_PREFIX = "embedded"
_FINISH_SECONDS = 3
_BACKLOG = 20


class Supervisor:
    def __init__(self, ledger: Ledger, most: int) -> None:
        self._ledger = ledger
        self._most = most
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        release(self._ledger, _HOLDER_PREFIX)
        return self

    def check(self) -> None:
        """Replace the workers that have died, and free their jobs."""
        for holder, child in list(self._children.items()):
            if child.poll() is not None:
                release(self._ledger, holder)
                log.warning("A worker ended with code %s and is replaced.", child.returncode)
                del self._children[holder]
        while len(self._children) < self._wanted():
            holder = new_id(_HOLDER_PREFIX)
            # Without -P, a `workers` folder where the user stands would be run in place of ours.
            command = [sys.executable, "-P", "-m", "workers.embedded", holder]
            # The pipe closes when this process dies, however it dies, and the worker then exits.
            self._children[holder] = subprocess.Popen(command, stdin=subprocess.PIPE)

    def _wanted(self) -> int:
        """Each worker holds its own models, so the others start only for a backlog."""
        if 0 < len(self._children) < self._most:
            with self._ledger.read() as db:
                return self._most if count_due(db, up_to=_BACKLOG) == _BACKLOG else 1
        return min(self._most, 1)

    def __exit__(self, *_: object) -> None:
        for child in self._children.values():
            child.terminate()
        deadline = time.monotonic() + _FINISH_SECONDS
        for child in self._children.values():
            try:
                child.communicate(timeout=max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
