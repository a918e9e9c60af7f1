"""Sends tickets to the service in batches, and follows them until they are learned."""

import re
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

import httpx

from memory_service.errors import ServiceError, Unavailable
from memory_service.importing.entries import Found, Rejected
from memory_service.importing.patience import Patience

# Well under the service's limits, so that a batch holds up its other writes only briefly.
BATCH_TICKETS = 200
BATCH_BYTES = 2 * 2**20
_POLL_SECONDS = 0.25
_OUTAGE_WAIT_SECONDS = 3
_PASSING_STATUSES = (429, 502, 503, 504)
_TICKET_FIELD = re.compile(r"tickets\.(\d+)\.?(.*)")


class Upload:
    def __init__(
        self, http: httpx.Client, patiently: Patience, reject: Callable[[Rejected], None]
    ) -> None:
        self.stored = 0
        self._http = http
        self._patiently = patiently
        self._reject = reject
        self._batch: dict[str, tuple[str, bytes]] = {}
        self._bytes = 0
        # On disk, as they may be millions. An id holds no control character.
        self._sent = tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115

    def add(self, found: Found) -> None:
        body = found.ticket.model_dump_json(exclude_defaults=True).encode()
        full = len(self._batch) == BATCH_TICKETS or self._bytes + len(body) > BATCH_BYTES
        # A repeated id goes in the next batch, where it replaces the earlier ticket.
        if full or found.ticket.id in self._batch:
            self.flush()
        self._batch[found.ticket.id] = found.place, body
        self._bytes += len(body)

    def flush(self) -> None:
        """A batch is stored whole or not at all, so it is sent again without the refused."""
        while self._batch:
            body = b'{"tickets":[%s]}' % b",".join(body for _, body in self._batch.values())
            response = self._call("POST", "/v1/tickets/batch", body)
            if response.is_success:
                self.stored += len(self._batch)
                self._sent.writelines(f"{key}\t{at}\n" for key, (at, _) in self._batch.items())
                self._batch.clear()
            else:
                self._drop_refused(response)
        self._bytes = 0

    def outcomes(self, waiting: Callable[[str], None]) -> Iterator[Rejected | None]:
        """For each stored ticket in turn, once it is through: why it failed, or None."""
        self._sent.seek(0)
        for entry in self._sent:
            ticket_id, _, place = entry.rstrip("\n").partition("\t")
            while (report := self._report(ticket_id))["status"] in ("queued", "processing"):
                if report["error"]:
                    waiting(report["error"])
                time.sleep(_POLL_SECONDS)
            yield Rejected(place, report["error"]) if report["status"] == "failed" else None

    def close(self) -> None:
        self._sent.close()

    def _report(self, ticket_id: str) -> dict[str, Any]:
        response = self._call("GET", f"/v1/tickets/{quote(ticket_id, safe='')}")
        if response.status_code == 404:
            return {"status": "failed", "error": "It was deleted while it waited."}
        if not response.is_success:
            raise ServiceError(_cause(response))
        return _document(response)

    def _drop_refused(self, response: httpx.Response) -> None:
        ids = list(self._batch)
        causes = {
            ids[int(named[1])]: ": ".join(filter(None, [named[2], fault["message"]]))
            for fault in _document(response).get("errors", [])
            if (named := _TICKET_FIELD.fullmatch(fault["field"]))
        }
        if not causes:
            raise ServiceError(_cause(response))
        for ticket_id, cause in causes.items():
            place, _ = self._batch.pop(ticket_id)
            self._reject(Rejected(place, cause))

    def _call(self, method: str, path: str, body: bytes | None = None) -> httpx.Response:
        # Repeating a batch is safe: the same content again changes nothing.
        return self._patiently(partial(self._call_once, method, path, body))

    def _call_once(self, method: str, path: str, body: bytes | None) -> httpx.Response:
        headers = {"Content-Type": "application/json"}
        try:
            response = self._http.request(method, path, content=body, headers=headers)
        except httpx.TransportError as error:
            cause = f"The service can't be reached ({type(error).__name__})."
            # An address that has never answered is more likely mistyped than restarting.
            wait = _OUTAGE_WAIT_SECONDS if self.stored else None
            raise Unavailable(cause, retry_after=wait) from None
        if response.status_code in _PASSING_STATUSES:
            delay = response.headers.get("Retry-After", "")
            wait = int(delay) if delay.isdecimal() else _OUTAGE_WAIT_SECONDS
            raise Unavailable(_cause(response), retry_after=wait)
        return response


def _document(response: httpx.Response) -> dict[str, Any]:
    # A proxy's error page isn't JSON.
    return dict(response.json()) if "json" in response.headers.get("Content-Type", "") else {}


def _cause(response: httpx.Response) -> str:
    detail = _document(response).get("detail", response.reason_phrase)
    return f"The service answered {response.status_code}: {detail}"
