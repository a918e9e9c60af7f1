"""What the parts of one benchmark run share."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import Record, read_records
from benchmarks.hindsight import Hindsight
from benchmarks.service import Service, running_service


@dataclass(frozen=True)
class Run:
    data: Path
    work: Path
    """Holds the loaded data folders, which later parts and runs use again."""
    lean: Hindsight | None = None
    default: Hindsight | None = None

    def records(self, name: str) -> list[Record]:
        return read_records(self.data, name)

    def load(self) -> Record:
        """Learn both sets afresh. The forum goes first and is timed, with nothing else running."""
        partial, folder = self.work / "loading", self.work / "loaded"
        for stale in (partial, folder):
            shutil.rmtree(stale, ignore_errors=True)
        threads = self.records("forum/tickets")
        with running_service(partial) as service:
            seconds = service.learn(threads)
            service.learn(self.records("locomo/tickets"))
            failed = service.get("/v1/stats")["tickets"]["failed"]
        partial.rename(folder)
        return {"forum_tickets_a_second": len(threads) / seconds, "failed": failed}

    def loaded_folder(self) -> Path:
        if not (self.work / "loaded").exists():
            self.load()
        return self.work / "loaded"

    @contextmanager
    def loaded_service(self) -> Iterator[Service]:
        with running_service(self.loaded_folder()) as service:
            yield service
