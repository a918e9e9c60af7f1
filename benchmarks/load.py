"""A load generator light enough to share the cores with what it measures.

Requests are encoded beforehand and answers are not parsed, so a call costs it about 0.05 ms.
"""

import asyncio
import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from benchmarks.data import Record

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    path: str
    body: Record


@dataclass(frozen=True)
class Timings:
    seconds: Sequence[float] = ()
    """Of each call."""
    elapsed: float = 0

    def __add__(self, other: Timings) -> Timings:
        return Timings([*self.seconds, *other.seconds], self.elapsed + other.elapsed)

    def summary(self) -> dict[str, float]:
        median, p95 = np.percentile(self.seconds, [50, 95]) * 1000
        return {
            "calls": len(self.seconds),
            "median_ms": float(median),
            "p95_ms": float(p95),
            "calls_a_second": len(self.seconds) / self.elapsed,
        }


def time_calls(url: str, key: str | None, calls: Iterable[Call], clients: int = 1) -> Timings:
    """Each client sends its next call when the last is answered. Any failure stops the run."""
    address = urlsplit(url)
    authorization = f"Authorization: Bearer {key}\r\n" if key else ""
    headers = f"Host: {address.netloc}\r\n{authorization}Content-Type: application/json\r\n"
    requests = iter([_encode(call, headers) for call in calls])

    async def run() -> list[list[float]]:
        return await asyncio.gather(
            *(_client(address.hostname, address.port, requests) for _ in range(clients))
        )

    started = time.perf_counter()
    by_client = asyncio.run(run())
    return Timings([took for one in by_client for took in one], time.perf_counter() - started)


def _encode(call: Call, headers: str) -> bytes:
    body = json.dumps(call.body)
    return (
        f"POST {call.path} HTTP/1.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )


async def _client(host: str | None, port: int | None, requests: Iterator[bytes]) -> list[float]:
    reader, writer = await asyncio.open_connection(host, port)
    seconds = []
    try:
        for request in requests:
            started = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = _LENGTH.search(head)
            if not head.startswith(b"HTTP/1.1 200") or not length:
                raise RuntimeError(f"A timed call failed: {head.decode()}")
            await reader.readexactly(int(length[1]))
            seconds.append(time.perf_counter() - started)
    finally:
        writer.close()
    return seconds
