"""A 202 is a promise: tickets stream in while processes and servers are killed.

CI runs a short form. `make faults` runs 2,000 tickets under 50 faults in each shape.
"""

import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice

import httpx
import psutil
import pytest
from redis import Redis
from sqlalchemy import func, select

from memory_service.cli.remote import free_port
from memory_service.ledger.tables import claims, contributions, counters, passages, tickets
from tests.support.service import eventually
from tests.support.tickets import WEBHOOK_PROBLEM, solved, ticket

TICKETS = int(os.environ.get("FAULT_TICKETS", "100"))
FAULTS = int(os.environ.get("FAULT_COUNT", "0"))
CUSTOMERS = 50


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def children(process):
    return psutil.Process(process.pid).children(recursive=True)


class Embedded:
    def __init__(self, service):
        self.service = service
        self.faults = [self.kill_worker, self.kill_api, self.fill_disk, self.lose_index]

    def kill_worker(self):
        kill(*children(self.service.process))

    def kill_api(self):
        """The committer runs in this process, so it dies too."""
        self.service.process.kill()
        self.service.process.wait()
        self.service.start()

    def lose_index(self):
        self.service.process.kill()
        self.service.process.wait()
        shutil.rmtree(self.service.data_dir / "index")
        self.service.start()

    def fill_disk(self):
        """Make every write to a file fail for a while."""
        processes = [psutil.Process(self.service.process.pid), *children(self.service.process)]
        for limit, seconds in ((0, 1.5), (psutil.RLIM_INFINITY, 0)):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))
            time.sleep(seconds)


class Cluster(Embedded):
    def __init__(self, service, redis, postgres):
        self.service, self.redis, self.postgres = service, redis, postgres
        self.celery = service.spawn("worker")
        self.faults = [
            self.flush_redis,
            self.kill_worker,
            self.restart_redis,
            self.restart_postgres,
            self.kill_api,
            self.kill_celery,
            self.restart_redis,
            self.restart_redis,
        ]

    def kill_worker(self):
        kill(*children(self.celery))

    def kill_celery(self):
        self.stop()
        self.celery = self.service.spawn("worker")

    def flush_redis(self):
        Redis.from_url(self.redis.url).flushall()

    def restart_redis(self):
        self.redis.stop()
        time.sleep(0.5)
        self.redis.start()

    def restart_postgres(self):
        self.postgres.stop()
        question = {"customer_id": "c0", "message": "Which locker is mine?"}
        assert self.service.http.post("/v1/context", json=question).status_code == 503
        self.postgres.start()

    def stop(self):
        kill(*children(self.celery), self.celery)
        self.celery.wait()


@pytest.fixture(params=["embedded", "cluster"])
def shape(request, start_service):
    if request.param == "embedded":
        yield Embedded(start_service(lease_seconds=3))
        return
    redis, postgres = request.getfixturevalue("redis"), request.getfixturevalue("postgres")
    urls = {"redis_url": redis.url, "database_url": postgres.new_database()}
    cluster = Cluster(start_service(lease_seconds=3, **urls), redis, postgres)
    yield cluster
    cluster.stop()


def numbered(number):
    problem = f"We run Debian 12. {WEBHOOK_PROBLEM} See job {100000 + number}."
    return solved(f"t{number}", f"c{number % CUSTOMERS}", problem)


def deliver(service, numbers):
    """Send as a helpdesk does: again, until it is acknowledged."""

    def is_accepted(number):
        with suppress(httpx.TransportError):
            status = service.http.post("/v1/tickets", json=numbered(number)).status_code
            assert status in (202, 503)
            return status == 202

    for number in numbers:
        eventually(lambda number=number: is_accepted(number))


def processed(service):
    with service.ledger() as ledger, ledger.read() as db:
        return db.scalar(select(func.sum(counters.c.value)).filter_by(name="tickets")) or 0


def test_every_accepted_ticket_ends_done_exactly_once(shape):
    service, chance = shape.service, random.Random(6)
    faults = list(islice(cycle(shape.faults), FAULTS or len(shape.faults)))
    with ThreadPoolExecutor(2) as pool:
        for turn, fault in enumerate(faults):
            before = processed(service)
            delivery = pool.submit(deliver, service, range(turn, TICKETS, len(faults)))
            # Each fault strikes while work is under way, so the last one must have healed.
            eventually(lambda before=before: processed(service) > before)
            time.sleep(chance.uniform(0, 0.2))
            fault()
            delivery.result()

    assert service.drain() == {"queued": 0, "processing": 0, "done": TICKETS, "failed": 0}
    assert processed(service) == TICKETS
    with service.ledger() as ledger, ledger.read() as db:
        rows = [
            db.scalar(select(func.count()).select_from(t))
            for t in (tickets, claims, contributions, passages)
        ]
        assert rows == [TICKETS, TICKETS, TICKETS, 3 * TICKETS]
    for number in range(TICKETS):
        query = {"query": f"job {100000 + number}", "limit": 5}
        results = service.post(f"/v1/customers/c{number % CUSTOMERS}/search", query)["results"]
        assert f"t{number}" in [result["ticket_id"] for result in results]
    assert "Debian" not in service.log_file.read_text(errors="replace")


CRASH_ON_POISON = """
import os, sys
if "workers.embedded" in sys.orig_argv:
    import workers.cleaning as cleaning
    clean = cleaning.clean
    cleaning.clean = lambda ticket: os.abort() if ticket.id == "poison" else clean(ticket)
"""


def test_a_ticket_that_kills_its_worker_fails_and_the_rest_go_on(start_service, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CRASH_ON_POISON)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    service = start_service(PYTHONPATH=path)
    service.post("/v1/tickets", ticket("poison", "a", "Boom."))
    service.learn(solved("fine", "b"))
    assert service.drain() == {"queued": 0, "processing": 0, "done": 1, "failed": 1}
    assert "worker died" in service.get("/v1/tickets/poison")["error"]
    assert service.post("/v1/tickets/poison/retry")["status"] == "queued"


def test_with_the_qdrant_server_down_recall_says_so_and_tickets_are_kept(start_service, redis):
    service = start_service(redis_url=redis.url)
    service.stop()
    service.settings["qdrant_url"] = f"http://127.0.0.1:{free_port()}"
    service.process = service.spawn("serve")
    deliver(service, [1])
    assert service.http.get("/readyz").status_code == 503
    answer = service.http.post("/v1/context", json={"customer_id": "c1", "message": "Webhooks"})
    assert (answer.status_code, "Qdrant" in answer.json()["detail"]) == (503, True)
    [wake_up_call] = eventually(lambda: Redis.from_url(redis.url).lrange("support-memory", 0, -1))
    assert b'"argsrepr": "()"' in wake_up_call

    service.stop()
    del service.settings["qdrant_url"], service.settings["redis_url"]
    assert service.start().drain()["done"] == 1
