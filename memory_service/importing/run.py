"""One import as the terminal shows it: progress, each problem as it turns up, and a summary."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import httpx
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from memory_service.errors import Invalid
from memory_service.importing.backfill import Bookmark
from memory_service.importing.entries import Entry, FileOptions, Found, Rejected, Skipped
from memory_service.importing.files import read_file
from memory_service.importing.patience import Patience
from memory_service.importing.summary import Summary, counted
from memory_service.importing.upload import Upload


class Import:
    def __init__(self) -> None:
        self.summary = Summary()
        self.patiently = Patience(self.note)
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._progress = Progress(
            "{task.description}",
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._reading = self._progress.add_task("Reading", total=None)
        self._last_note = ""

    def note(self, text: str) -> None:
        if text != self._last_note:
            self._console.print(text, soft_wrap=True)
        self._last_note = text

    def read_files(self, paths: list[Path], options: FileOptions) -> Iterator[Entry]:
        for path in paths:
            prefix = f"{path}, " if len(paths) > 1 else ""
            empty = True
            try:
                if not path.is_file():
                    raise Invalid("It must be a file, not a pipe or a device.")
                with self._progress.open(path, "rb", task_id=self._reading) as content:
                    for entry in read_file(path, content, options, self.note):
                        empty = False
                        if prefix and not isinstance(entry, Skipped):
                            entry = replace(entry, place=prefix + entry.place)
                        yield entry
            except Invalid as error:
                yield Rejected(str(path), error.detail)
                continue
            if empty:
                yield Rejected(str(path), "The file holds no tickets.")

    def check(self, entries: Iterable[Entry | Bookmark], *, show: bool) -> None:
        with contextlib.nullcontext() if show else self._progress:
            for item in self._counted(entries):
                if show and isinstance(item, Found):
                    line = item.ticket.model_dump_json(exclude_defaults=True)
                    sys.stdout.buffer.write(f"{line}\n".encode())

    def send(
        self,
        entries: Iterable[Entry | Bookmark],
        http: httpx.Client,
        bookmark_file: Path | None,
        *,
        wait: bool,
    ) -> str:
        """Store the tickets, and say how that ended."""
        upload = Upload(http, self.patiently, self._reject)
        with contextlib.closing(upload), self._progress:
            try:
                for item in self._counted(entries):
                    if isinstance(item, Found):
                        upload.add(item)
                    elif bookmark_file:
                        upload.flush()
                        item.save(bookmark_file)
                upload.flush()
                stored = f"Stored {counted(upload.stored, 'ticket')}"
                if not wait:
                    return f"{stored}, to be learned while the service runs."
                failed = self._wait(upload)
            except BaseException:
                self.note(
                    f"Stopped with {counted(upload.stored, 'ticket')} stored."
                    " It is safe to run the same command again."
                )
                raise
        return f"{stored}: {upload.stored - failed:,} learned, {failed:,} failed."

    def _counted(self, entries: Iterable[Entry | Bookmark]) -> Iterator[Found | Bookmark]:
        for entry in entries:
            if isinstance(entry, Rejected):
                self._reject(entry)
            elif isinstance(entry, Skipped):
                self.summary.skipped += 1
            else:
                if isinstance(entry, Found):
                    self.summary.count(entry.ticket)
                    read = f"Read {self.summary.tickets:,}"
                    self._progress.update(self._reading, description=read)
                yield entry

    def _wait(self, upload: Upload) -> int:
        self._progress.remove_task(self._reading)
        learning = self._progress.add_task("Learning", total=upload.stored)
        failed = 0
        outcomes = upload.outcomes(lambda reason: self.note(f"Waiting: {reason}"))
        for done, failure in enumerate(outcomes, start=1):
            if failure:
                failed += 1
                self._reject(failure)
            described = f"Learned {done - failed:,} of {upload.stored:,}"
            self._progress.update(learning, completed=done, description=described)
        return failed

    def _reject(self, rejected: Rejected) -> None:
        self.summary.problems += 1
        self._console.print(f"{rejected.place}: {rejected.cause}", soft_wrap=True)
