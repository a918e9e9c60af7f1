"""The worker process that `serve` supervises: `python -m workers.embedded HOLDER`."""

import os
import signal
import sys
import threading

from memory_service.operations.parent import end_with_parent

_POLL_SECONDS = 0.05


def main(holder: str) -> None:
    # Questions come before backfills, from the first import on.
    os.nice(10)
    # Ctrl-C reaches the whole process group, and the supervisor decides how to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()

    from memory_service.bootstrap import build_core
    from memory_service.jobs.repeater import Repeater
    from memory_service.operations.logs import configure_logs
    from memory_service.settings import load_settings
    from workers.worker import Worker

    settings = load_settings()
    configure_logs(settings.log_level)
    worker = Worker(build_core(settings), holder)
    worker.warm_up()
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    with Repeater("worker", worker.work_once, _POLL_SECONDS):
        stopping.wait()


if __name__ == "__main__":
    main(sys.argv[1])
