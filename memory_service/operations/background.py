"""The threads that run beside the API: the committer, its chores, and waking the workers."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from memory_service.bootstrap import Services
from memory_service.customers.erasure import finish_erasures, forget_erased_ids
from memory_service.errors import Unavailable
from memory_service.jobs.lease import CommitterLease
from memory_service.jobs.repeater import Repeater
from memory_service.jobs.supervisor import Supervisor
from memory_service.tickets.committer import commit_next
from memory_service.tickets.removal import forget_history

_COMMIT_POLL_SECONDS = 0.05
_REPAIR_SECONDS = 2
# Edge stalls every request while it flushes, so it does so seldom.
_SETTLE_SECONDS = 60
_CHORE_SECONDS = 30
_FIRST_BUILD_SECONDS = 10


@contextmanager
def background_work(services: Services) -> Iterator[None]:
    """Run the threads, once the index is built or has proved slow to build."""
    settings, ledger = services.settings, services.ledger
    # By default a busy thread keeps the interpreter for 5 ms, the whole time of a context call.
    sys.setswitchinterval(0.0005)
    lease = CommitterLease(ledger, settings.lease_seconds)
    lease.renew(seize=not settings.qdrant_url)
    committer = _Committer(services, lease)
    with ExitStack() as stack:
        stack.callback(_sign_off, services, lease)
        stack.enter_context(Repeater("lease", lease.renew, settings.lease_seconds / 4))
        stack.enter_context(Repeater("committer", committer.step, _COMMIT_POLL_SECONDS))
        stack.enter_context(Repeater("tally", lambda: services.tally.flush(ledger), 2))
        stack.enter_context(
            Repeater("janitor", lambda: lease.held and _chores(services), _CHORE_SECONDS)
        )
        if settings.redis_url:
            from memory_service.jobs.broker import Sweeper

            sweeper = Sweeper(ledger, settings.redis_url.get_secret_value())
            stack.enter_context(Repeater("sweeper", sweeper.sweep, 0.1))
        else:
            supervisor = stack.enter_context(Supervisor(ledger, settings.workers))
            stack.enter_context(Repeater("supervisor", supervisor.check, 0.2))
        if lease.held:
            committer.repaired.wait(_FIRST_BUILD_SECONDS)
        yield


class _Committer:
    """Everything that writes to the index, on one thread and only under the lease."""

    def __init__(self, services: Services, lease: CommitterLease) -> None:
        self._services = services
        self._lease = lease
        self._due: dict[Callable[[], None], float] = {}
        self._log_is_stale = False
        self.repaired = threading.Event()

    def step(self) -> bool:
        if not self._lease.held:
            self.repaired.clear()
            return False
        services, indexer = self._services, self._services.indexer
        self._every(_REPAIR_SECONDS, indexer.repair)
        if not self.repaired.is_set():
            indexer.replay()
            self.repaired.set()
        is_busy = commit_next(services.ledger, services.index, indexer)
        if is_busy:
            self._log_is_stale = True
        elif self._log_is_stale:
            # The log still holds tickets as they were received, secrets and all.
            self._log_is_stale = not services.ledger.empty_log(patience_ms=0)
        self._every(_SETTLE_SECONDS, indexer.settle)
        return is_busy

    def _every(self, seconds: float, task: Callable[[], None]) -> None:
        if time.monotonic() >= self._due.get(task, 0):
            task()
            self._due[task] = time.monotonic() + seconds


def _sign_off(services: Services, lease: CommitterLease) -> None:
    with suppress(Unavailable):
        services.tally.flush(services.ledger)
        lease.release()


def _chores(services: Services) -> bool:
    ledger, retention_days = services.ledger, services.settings.retention_days
    if retention_days and forget_history(ledger, retention_days):
        return True
    with ledger.write() as db:
        forget_erased_ids(db)
    finish_erasures(ledger)
    return False
