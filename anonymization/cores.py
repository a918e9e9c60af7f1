"""Keeps a model's two threads on different cores.

They spin while they wait for each other. When Linux wakes both on one core, a text takes four
times as long.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def helper_core() -> int | None:
    """A core for the second thread, on Linux. The process id spreads services over the cores."""
    if sys.platform != "linux":
        return None
    cores = sorted(os.sched_getaffinity(0))
    return cores[os.getpid() % len(cores)]


@contextmanager
def staying_off(core: int | None) -> Iterator[None]:
    """Run this thread on its other cores meanwhile."""
    if sys.platform != "linux" or core is None:
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores - {core} or cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
