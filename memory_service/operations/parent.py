"""Ending a child process with its parent, even a parent that was killed."""

import os
import signal
import sys
import threading


def end_with_parent() -> None:
    """The parent holds the other end of standard input, which closes when it dies."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
