"""Start a real `support-memory serve` to measure, and fill it over HTTP."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from benchmarks.data import Record
from memory_service.cli.remote import free_port
from memory_service.settings import is_deployment_variable

_BATCH = 100
# A first start exports the models, or indexes a million memories.
_START_SECONDS = 3600
_IDLE_PERCENT = 10


@dataclass(frozen=True)
class Service:
    url: str
    admin_key: str
    pid: int
    start_seconds: float
    """From launch to the first 200 from `/readyz`."""
    http: httpx.Client

    def get(self, path: str, **params: str | int) -> Record:
        answer: Record = self.http.get(path, params=params).raise_for_status().json()
        return answer

    def post(self, path: str, body: Record) -> Record:
        answer: Record = self.http.post(path, json=body).raise_for_status().json()
        return answer

    def send(self, tickets: Sequence[Record]) -> None:
        for start in range(0, len(tickets), _BATCH):
            self.post("/v1/tickets/batch", {"tickets": tickets[start : start + _BATCH]})

    def backlog(self) -> int:
        counts = self.get("/v1/stats")["tickets"]
        return int(counts["queued"] + counts["processing"])

    def await_idle_workers(self) -> None:
        """A worker loads its models after the service is ready, and takes a core meanwhile."""
        for worker in psutil.Process(self.pid).children():
            while worker.cpu_percent(interval=0.5) > _IDLE_PERCENT:
                pass

    def learn(self, tickets: Sequence[Record]) -> float:
        """Send tickets and wait for the last. Returns the seconds that took."""
        started = time.perf_counter()
        self.send(tickets)
        while self.backlog():
            time.sleep(0.25)
        return time.perf_counter() - started


@contextmanager
def running_service(data_dir: Path | None = None, **settings: object) -> Iterator[Service]:
    """A service with default settings but for those given, on `data_dir` or a temporary folder."""
    with ExitStack() as stack:
        folder = data_dir or stack.enter_context(tempfile.TemporaryDirectory())
        port, key = free_port(), secrets.token_urlsafe()
        url = f"http://127.0.0.1:{port}"
        http = stack.enter_context(
            httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120)
        )
        program = Path(sys.executable).with_name("support-memory")
        started = time.perf_counter()
        process = subprocess.Popen(
            [program, "serve", "--data-dir", folder, "--port", str(port)],
            stdout=subprocess.DEVNULL,
            env=_environment({"admin_key": key, "log_level": "warning"} | settings),
        )
        stack.callback(process.wait)
        stack.callback(process.terminate)
        _wait_until_ready(process, http)
        yield Service(url, key, process.pid, time.perf_counter() - started, http)


def _environment(settings: dict[str, object]) -> dict[str, str]:
    """The caller's own settings are dropped, so a benchmark can't reach their stores or LLM."""
    inherited = {
        name: value for name, value in os.environ.items() if not is_deployment_variable(name)
    }
    return inherited | {
        f"SUPPORT_MEMORY_{name.upper()}": str(value) for name, value in settings.items()
    }


def _wait_until_ready(process: subprocess.Popen[bytes], http: httpx.Client) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if http.get("/readyz").is_success:
                return
        time.sleep(0.02)
    raise RuntimeError("The service did not become ready. Its log is above.")
