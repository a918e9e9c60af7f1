"""The context call in a store of a million memories, against one a hundredth of the size."""

import random
import shutil
from pathlib import Path

from benchmarks.data import Record
from benchmarks.load import Call, time_calls
from benchmarks.run import Run
from benchmarks.service import running_service
from benchmarks.speed import context_call
from benchmarks.synthetic import copies_of, grow

_SIZES = {"small": 10_000, "large": 1_000_000}
_MEMORIES_A_RESOLUTION = 10
_WARM_UP = 300


def measure(run: Run) -> Record:
    figures: Record = {name: _measure_store(run, _store(run, name)) for name in _SIZES}
    figures["p95_ratio"] = {
        kind: figures["large"][kind]["p95_ms"] / small["p95_ms"]
        for kind, small in figures["small"].items()
    }
    return figures


def _store(run: Run, name: str) -> Path:
    folder, partial = run.work / name, run.work / f"{name}-growing"
    if not folder.exists():
        shutil.rmtree(partial, ignore_errors=True)
        memories = _SIZES[name]
        entries = memories // _MEMORIES_A_RESOLUTION
        grow(run.loaded_folder(), partial, _customer_ids(run), memories, entries)
        with running_service(partial):
            pass
        partial.rename(folder)
    return folder


def _measure_store(run: Run, folder: Path) -> Record:
    """LoCoMo's questions search a customer's past; the forum's subjects find resolutions too."""
    copies = {id: copies_of(folder, id) for id in _customer_ids(run)}
    everyone = [copy for theirs in copies.values() for copy in theirs]
    choose = random.Random(0).choice
    subjects = [context_call(choose(everyone), t["subject"]) for t in run.records("forum/tickets")]
    kinds: dict[str, list[Call]] = {
        "locomo_questions": [
            context_call(choose(copies[q["customer_id"]]), q["question"])
            for q in run.records("locomo/questions")
        ],
        "forum_subjects": subjects[_WARM_UP:],
    }
    with running_service(folder) as service:
        service.await_idle_workers()
        time_calls(service.url, service.admin_key, subjects[:_WARM_UP])
        return {
            kind: time_calls(service.url, service.admin_key, calls).summary()
            for kind, calls in kinds.items()
        }


def _customer_ids(run: Run) -> list[str]:
    return sorted({ticket["customer"]["id"] for ticket in run.records("locomo/tickets")})
