"""Latency and throughput of the context call, its memory, and the time to start."""

import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.data import Record
from benchmarks.load import Call, Timings, time_calls
from benchmarks.run import Run
from benchmarks.service import Service, running_service

_CLIENTS = 8
# The systems take turns, so that a change in the machine's load falls on both.
_TURNS = 10
_WARM_UP = 40
_TEXT_FIELDS = {"message", "query"}
_STARTS = 3
_BACKFILL_SECONDS = 20

_Timer = Callable[..., Timings]


def context_call(customer_id: str, message: str) -> Call:
    return Call("/v1/context", {"customer_id": customer_id, "message": message})


def measure(run: Run) -> Record:
    with run.loaded_service() as service:
        systems = {"support_memory": (_timer(service), _calls(run, context_call))}
        if peer := run.lean:
            peer.learn_conversations(run.records("locomo/tickets"))
            systems[peer.name] = partial(time_calls, peer.url, None), _calls(run, peer.recall_call)
        for timer, calls in systems.values():
            timer(_warm_up(calls), _CLIENTS)
        alone, together = _take_turns(systems, 1), _take_turns(systems, _CLIENTS)
        memory = psutil.Process(service.pid).memory_info().rss
    figures: Record = {
        name: {"one_client": alone[name], "eight_clients": together[name]} for name in systems
    }
    figures["support_memory"]["memory_mb"] = memory / 1e6
    if peer:
        ours, theirs = "support_memory", peer.name
        figures["times_faster"] = {
            "median": alone[theirs]["median_ms"] / alone[ours]["median_ms"],
            "p95": alone[theirs]["p95_ms"] / alone[ours]["p95_ms"],
            "calls_a_second": together[ours]["calls_a_second"] / together[theirs]["calls_a_second"],
        }
    return figures


def measure_start(run: Run) -> Record:
    seconds = []
    for _ in range(_STARTS):
        with run.loaded_service() as service:
            seconds.append(service.start_seconds)
    return {"seconds_to_ready": median(seconds)}


def measure_backfill(run: Run) -> Record:
    """Ask while the forum's threads arrive again under new ids, on a copy of the loaded folder."""
    calls = _calls(run, context_call)
    again = [
        thread | {"id": f"again-{thread['id']}", "customer": {"id": f"again-{thread['id']}"}}
        for thread in run.records("forum/tickets")
    ]
    with tempfile.TemporaryDirectory(dir=run.work) as folder:
        copy = shutil.copytree(run.loaded_folder(), Path(folder) / "data")
        with running_service(copy) as service:
            timer = _timer(service)
            timer(_warm_up(calls))
            idle, busy = timer(calls) + timer(calls), Timings()
            # The first ticket waits for the worker's models, which is not yet a backfill.
            service.learn(again[:1])
            service.send(again[1:])
            waiting, deadline = service.backlog(), time.monotonic() + _BACKFILL_SECONDS
            while service.backlog() and time.monotonic() < deadline:
                busy += timer(calls)
            learned = waiting - service.backlog()
    return {
        "idle": idle.summary(),
        "busy": busy.summary(),
        "tickets_learned_meanwhile": learned,
        "p95_ratio": busy.summary()["p95_ms"] / idle.summary()["p95_ms"],
    }


def _timer(service: Service) -> _Timer:
    service.await_idle_workers()
    return partial(time_calls, service.url, service.admin_key)


def _calls(run: Run, call: Callable[[str, str], Call]) -> list[Call]:
    return [call(q["customer_id"], q["question"]) for q in run.records("locomo/questions")]


def _warm_up(calls: Sequence[Call]) -> list[Call]:
    """Calls to every customer, with other words than the timed ones."""
    return [
        Call(call.path, call.body | dict.fromkeys(call.body.keys() & _TEXT_FIELDS, f"Hello {at}"))
        for at, call in enumerate(calls[:: max(len(calls) // _WARM_UP, 1)])
    ]


def _take_turns(systems: dict[str, tuple[_Timer, list[Call]]], clients: int) -> Record:
    timings = dict.fromkeys(systems, Timings())
    for turn in range(_TURNS):
        for name, (timer, calls) in systems.items():
            timings[name] += timer(calls[turn::_TURNS], clients)
    return {name: timing.summary() for name, timing in timings.items()}
