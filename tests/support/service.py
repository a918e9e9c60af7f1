"""A real `support-memory serve` process, and the same services inside the test's process."""

import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx

from memory_service.cli.remote import free_port
from memory_service.keys.service import create_key, new_secret
from memory_service.ledger.migrate import open_ledger
from memory_service.settings import Settings
from memory_service.tickets.committer import commit_next
from memory_service.tickets.intake import accept_tickets
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.status import report_ticket
from workers.worker import Worker

PROGRAM = str(Path(sys.executable).with_name("support-memory"))


def eventually(condition, seconds=120):
    """Wait for a truthy result and return it. The bound only stops a hung test."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


class Service:
    """Settings are given by name; names in capitals are plain environment variables."""

    def __init__(self, folder, **settings):
        self.data_dir = folder / "data"
        self.log_file = folder / "service.log"
        self.admin_key = new_secret()
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.settings = {"data_dir": self.data_dir, "port": port, "admin_key": self.admin_key}
        self.settings |= {"workers": 1, **settings}
        self.http = self.client(self.admin_key)
        self.process = None

    @property
    def environment(self):
        named = {
            name if name.isupper() else f"SUPPORT_MEMORY_{name.upper()}": str(value)
            for name, value in self.settings.items()
        }
        return {**os.environ, **named}

    def spawn(self, *arguments):
        with self.log_file.open("ab") as log:
            command = [PROGRAM, *arguments]
            return subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def start(self):
        self.process = self.spawn("serve")
        eventually(self._is_ready, 600)
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def run(self, *arguments, check=True):
        """Run a command with this service's settings."""
        command = [PROGRAM, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def client(self, key):
        headers = {"Authorization": f"Bearer {key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=180)

    def ledger(self):
        settings = Settings(data_dir=self.data_dir, database_url=self.settings.get("database_url"))
        return closing(open_ledger(settings))

    def key(self, role="agent", customer_id=None):
        with self.ledger() as ledger:
            return create_key(ledger, name=role, role=role, customer_id=customer_id, actor="test")[
                1
            ]

    def learn(self, ticket):
        report = self.post("/v1/tickets?wait=true", ticket)
        assert report["status"] == "done", report
        return report

    def context(self, customer_id, message, **more):
        return self.post("/v1/context", {"customer_id": customer_id, "message": message, **more})

    def get(self, path):
        return _json(self.http.get(path))

    def post(self, path, body=None):
        return _json(self.http.post(path, json=body or {}))

    def drain(self):
        """Wait until every ticket has ended, and return the counts."""

        def ended():
            counts = self.get("/v1/stats")["tickets"]
            return not (counts["queued"] or counts["processing"]) and counts

        return eventually(ended, 900)

    def _is_ready(self):
        assert self.process.poll() is None, self.log_file.read_text()
        with suppress(httpx.TransportError):
            return self.http.get("/readyz").is_success


def _json(response):
    assert response.is_success, response.text
    return response.json()


class Store:
    """`Services`, with the worker and the committer run by hand."""

    def __init__(self, services):
        self.services = services
        self.worker = Worker(services, "test")
        services.indexer.repair()

    def __getattr__(self, name):
        return getattr(self.services, name)

    def accept(self, ticket, *, live=True, trusted=True):
        [receipt] = accept_tickets(self.ledger, [Ticket(**ticket)], live=live, trusted=trusted)
        return receipt

    def commit(self):
        while commit_next(self.ledger, self.index, self.indexer):
            pass

    def learn(self, ticket, **how):
        receipt = self.accept(ticket, **how)
        while self.worker.work_once():
            self.commit()
        report = self.report(receipt.id)
        assert report["status"] == "done", report
        return report

    def report(self, ticket_id):
        with self.ledger.read() as db:
            return report_ticket(db, ticket_id).model_dump()
