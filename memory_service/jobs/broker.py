"""Celery on Redis, as a wake-up call. A message is empty: the ledger says what to do next."""

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from memory_service.errors import Unavailable
from memory_service.jobs.queue import count_due
from memory_service.ledger.database import Ledger

TASK = "support_memory.work"
QUEUE = "support-memory"
_MOST_WAITING = 64
_SOCKET = {"socket_timeout": 5, "socket_connect_timeout": 5, "socket_keepalive": True}


def celery_app(redis_url: str) -> Celery:
    app = Celery("support-memory", broker=redis_url, set_as_current=False)
    # Messages are acknowledged early, as by default: a lost one costs nothing, for the job's
    # lease runs out and the sweeper sends another.
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={**_SOCKET, "max_retries": 1},
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    return app


class Sweeper:
    def __init__(self, ledger: Ledger, redis_url: str) -> None:
        self._ledger = ledger
        self._celery = celery_app(redis_url)
        self._redis = Redis.from_url(redis_url, **_SOCKET)

    def waiting(self) -> int:
        """The number of wake-up calls that no worker has taken."""
        try:
            waiting: int = self._redis.llen(QUEUE)
        except RedisError as error:
            raise Unavailable(f"Redis is unavailable ({type(error).__name__}).") from error
        return waiting

    def sweep(self) -> None:
        """Keep one wake-up call in Redis for each due job, up to a bound."""
        with self._ledger.read() as db:
            due = count_due(db, up_to=_MOST_WAITING)
        try:
            for _ in range(due and due - self.waiting()):
                self._celery.send_task(TASK)
        except (OperationalError, RedisError) as error:
            raise Unavailable("Redis refused a wake-up call.") from error
