"""Celery workers. A task is only a wake-up call, after which the worker drains the ledger."""

import logging
import os
import time
from contextlib import closing
from functools import cache

from celery import signals

from memory_service.bootstrap import build_core
from memory_service.errors import Unavailable
from memory_service.fields import new_id
from memory_service.index.reindex import require_encoder
from memory_service.jobs.broker import TASK, celery_app
from memory_service.ledger.migrate import open_ledger
from memory_service.operations.logs import configure_logs
from memory_service.settings import Settings
from workers.worker import REST_SECONDS, Worker

log = logging.getLogger(__name__)

# A task ends after this long, so that a warm shutdown never waits for a whole backlog.
_TASK_SECONDS = 3


def run_workers(settings: Settings, redis_url: str) -> None:
    # A receiver on this signal stops Celery from setting up logs of its own.
    signals.setup_logging.connect(lambda **_: configure_logs(settings.log_level), weak=False)
    os.nice(10)
    _check(settings)

    # Models and connections don't survive a fork, so each child builds its own.
    @cache
    def worker() -> Worker:
        built = Worker(build_core(settings), new_id("celery"))
        built.warm_up()
        return built

    def work() -> None:
        try:
            ready, started = worker(), time.monotonic()
            while ready.work_once() and time.monotonic() - started < _TASK_SECONDS:
                pass
        except Unavailable as outage:
            log.warning("The worker is waiting: %s", outage.detail)
            time.sleep(REST_SECONDS)

    app = celery_app(redis_url)
    app.task(name=TASK)(work)
    # Gossip and mingle have left workers deaf after a Redis restart, and nothing here needs them.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--concurrency={max(settings.workers, 1)}", *quiet])


def _check(settings: Settings) -> None:
    """Refuse to start on a store that this worker couldn't serve."""
    with closing(open_ledger(settings)) as ledger:
        require_encoder(ledger, settings.encoder)
