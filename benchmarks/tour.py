"""One timed visit to every interface, which leaves no customer behind."""

import asyncio
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client
from support_memory_client import AsyncClient, Client

from benchmarks.data import Record
from benchmarks.service import Service
from clients.typescript.generate import PACKAGE
from tests.support.tickets import WEBHOOK_FIX, WEBHOOK_PROBLEM, solved

CONTEXT = "POST /v1/context"

_REPEATS = 10
_CUSTOMER = "/v1/customers/{customer_id}"
_ENTRY = "/v1/admin/resolutions/{resolution_id}"
_BANK = "/v1/default/banks/{bank_id}"
_READS = (
    *("/healthz", "/readyz", "/metrics", "/v1/stats", "/v1/tickets/{ticket_id}"),
    *(_CUSTOMER + part for part in ("", "/export", "/conversations")),
    *(f"/v1/admin/{part}" for part in ("resolutions", "resolutions/export", "terms", "customers")),
    *(f"/v1/admin/{part}" for part in ("failures", "overview", "audit", "audit/verify", "usage")),
    *("/v1/admin/customers/{customer_id}", "/v1/admin/tickets/{ticket_id}", _ENTRY),
    _BANK + "/memories/list",
)
_PAGES = (
    *("", "/review", "/resolutions", "/resolutions?q=webhook", "/resolutions/{resolution_id}"),
    *("/customers", "/customers/{customer_id}", "/tickets/{ticket_id}"),
    *("/words", "/audit", "/playground"),
)
_NODE_PROGRAM = """
const [module, url, key, customer, message, repeats] = process.argv.slice(1);
const memory = new (await import(module)).Client(url, { key });
for (let call = 0; call < repeats; call++) {
  const started = performance.now();
  await memory.context(customer, `${message} ${call}`);
  console.log((performance.now() - started) / 1000);
}
"""


def _question() -> str:
    """A new text each time, so that no cache answers."""
    return f"{WEBHOOK_PROBLEM} Attempt {secrets.randbelow(10**6)}."


class Tour:
    def __init__(self, service: Service) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._service = service
        self._ids: dict[str, str] = {}
        if shutil.which("npm"):
            for command in (["ci"], ["run", "build"]):
                subprocess.run(["npm", "--silent", *command], cwd=PACKAGE, check=True)

    def run(self) -> None:
        customer = f"tour-{secrets.token_hex(4)}"
        self._ids = dict.fromkeys(("customer_id", "ticket_id", "bank_id"), customer)
        report = self._call("POST /v1/tickets?wait=true", solved(customer, customer))
        self._ids["resolution_id"] = report["resolution"]["id"]
        self._ask(customer)
        self._use_clients(customer)
        asyncio.run(self._use_async_clients(customer))
        self._use_commands(customer)
        self._browse()
        self._administer()
        self._write(customer)

    def _ask(self, customer: str) -> None:
        for _ in range(_REPEATS):
            self._call(CONTEXT, {"customer_id": customer, "message": _question()})
        self._call("POST /v1/admin/playground", {"customer_id": customer, "message": _question()})
        searches = _CUSTOMER + "/search", "/v1/resolutions/search", _BANK + "/memories/recall"
        for path in (*searches, _BANK + "/reflect"):
            self._call(f"POST {path}", {"query": _question()})
        self._call("POST /v1/anonymize", {"text": _question()})
        messages = [{"role": "user", "content": _question()}]
        self._call("POST /v1/window", {"messages": messages})
        self._call("POST /v1/chat/completions", {"user": customer, "messages": messages})
        [record] = self._service.get(f"/v1/customers/{customer}/conversations")["conversations"]
        self._ids["conversation_id"] = record["id"]
        rating = {"customer_id": customer, "rating": 5}
        self._call("POST /v1/conversations/{conversation_id}/outcome", rating)
        for path in _READS:
            self._call(f"GET {path}")

    def _use_clients(self, customer: str) -> None:
        url, key = self._service.url, self._service.admin_key
        with Client(url, key=key) as memory:
            for _ in range(_REPEATS):
                with self._timing("Python client: context"):
                    memory.context(customer, _question())
        if shutil.which("npm"):
            module = (PACKAGE / "dist/index.js").as_uri()
            arguments = [module, url, key, customer, WEBHOOK_PROBLEM, str(_REPEATS)]
            command = ["node", "--input-type=module", "-e", _NODE_PROGRAM, "--", *arguments]
            took = subprocess.check_output(command, text=True).split()
            self.seconds["TypeScript client: context"] += map(float, took)

    async def _use_async_clients(self, customer: str) -> None:
        url, key = self._service.url, self._service.admin_key
        async with (
            AsyncClient(url, key=key) as memory,
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http,
            mcp.Client(streamable_http_client(f"{url}/mcp", http_client=http)) as tools,
        ):
            for _ in range(_REPEATS):
                with self._timing("Python async client: context"):
                    await memory.context(customer, _question())
                arguments = {"customer_id": customer, "message": _question()}
                with self._timing("MCP: get_context"):
                    assert not (await tools.call_tool("get_context", arguments)).is_error

    def _use_commands(self, customer: str) -> None:
        program = Path(sys.executable).with_name("support-memory")
        address = ["--url", self._service.url, f"--key={self._service.admin_key}"]
        for arguments in (["--help"], ["context", customer, _question(), *address]):
            with self._timing(f"support-memory {arguments[0]}"):
                subprocess.run([program, *arguments], check=True, stdout=subprocess.DEVNULL)

    def _browse(self) -> None:
        with httpx.Client(base_url=self._service.url, timeout=120) as browser:
            [csrf] = re.findall(r'name="csrf" value="(.+?)"', browser.get("/admin/sign-in").text)
            browser.post("/admin/sign-in", data={"key": self._service.admin_key, "csrf": csrf})
            for page in _PAGES:
                with self._timing(f"GET /admin{page}"):
                    browser.get("/admin" + page.format(**self._ids)).raise_for_status()

    def _administer(self) -> None:
        wording = {"problem": WEBHOOK_PROBLEM, "solution": f"{WEBHOOK_FIX} Check the proxy too."}
        entry = self._call("POST /v1/admin/resolutions", wording)
        self._call("POST " + _ENTRY + "/{verdict}", resolution_id=entry["id"], verdict="approve")
        version = self._service.get(f"/v1/admin/resolutions/{entry['id']}")["version"]
        edit = {**wording, "problem": _question(), "version": version}
        entry = self._call(f"PUT {_ENTRY}", edit, resolution_id=entry["id"])
        merge = {"into": self._ids["resolution_id"], "version": entry["version"]}
        self._call(f"POST {_ENTRY}/merge", merge, resolution_id=entry["id"])
        self._call("POST /v1/admin/terms", {"term": "Ledgerly", "keep": True})
        self._call("DELETE /v1/admin/terms/{term}", term="ledgerly")
        self._call("POST /v1/admin/tickets/retry")

    def _write(self, customer: str) -> None:
        voice = {"customer_id": customer, "helped": True}
        self._call("POST /v1/resolutions/{resolution_id}/feedback", voice)
        fact = self._call(f"POST {_CUSTOMER}/facts", {"text": "Prefers a call"})
        path = _CUSTOMER + "/facts/{fact_id}"
        fact = self._call(f"PUT {path}", {"text": "Prefers e-mail"}, fact_id=fact["id"])
        self._call(f"DELETE {path}", fact_id=fact["id"])
        self._call(f"PUT {_BANK}", {"mission": "Be brief."})
        self._call(f"POST {_BANK}/memories", {"items": [{"content": _question()}]})
        self._call("DELETE /v1/tickets/{ticket_id}")
        self._call("POST /v1/tickets", solved(f"{customer}-live", customer))
        self._call("POST /v1/tickets/batch", {"tickets": [solved(f"{customer}-old", customer)]})
        self._service.learn([])
        self._call(f"DELETE {_CUSTOMER}")
        self._call(f"DELETE {_BANK}")

    def _call(self, route: str, body: Record | None = None, **ids: str) -> Any:
        method, path = route.split()
        with self._timing(route):
            answer = self._service.http.request(method, path.format(**self._ids | ids), json=body)
        answer.raise_for_status()
        return None if method == "GET" else answer.json()

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - started)
