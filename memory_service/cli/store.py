"""Commands that work on the ledger itself, whether or not a service is running."""

import getpass
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memory_service.cli.remote import DataDirOption
from memory_service.errors import Conflict, NotFound

if TYPE_CHECKING:
    from memory_service.ledger.database import Ledger


@contextmanager
def ledger_in(data_dir: Path | None, *, create: bool = False) -> Iterator[Ledger]:
    from memory_service.ledger.migrate import open_ledger
    from memory_service.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    if not (create or settings.database_url or settings.data_dir.is_dir()):
        raise NotFound(f"There is no store in {settings.data_dir}. Name one with --data-dir.")
    with closing(open_ledger(settings)) as ledger:
        yield ledger


def actor() -> str:
    return f"command line ({getpass.getuser()})"


def backup(archive: Path, data_dir: DataDirOption = None) -> None:
    """Write the whole store to one new file."""
    from memory_service.operations.backup import back_up

    with ledger_in(data_dir) as ledger:
        back_up(ledger, archive, actor())
    typer.echo(f"Wrote {archive} ({archive.stat().st_size / 2**20:.1f} MB).")


def restore(
    archive: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Annotated[bool, typer.Option(help="Overwrite a store that holds data.")] = False,
    data_dir: DataDirOption = None,
) -> None:
    """Load a backup, into SQLite or PostgreSQL."""
    from memory_service.operations import backup

    with ledger_in(data_dir, create=True) as ledger:
        backup.restore(ledger, archive, actor(), replace=replace)
        _await_rebuild(ledger)
    typer.echo(f"Restored {archive}.")


def reindex(data_dir: DataDirOption = None) -> None:
    """Rebuild the index from the ledger, with new vectors if the encoder has changed."""
    from memory_service.index.changes import request_rebuild
    from memory_service.index.reindex import ENCODER
    from memory_service.ledger.state import get_state
    from memory_service.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    with ledger_in(data_dir) as ledger:
        with ledger.read() as db:
            has_changed = get_state(db, ENCODER) not in (None, settings.encoder)
        if has_changed:
            _embed_again(ledger, settings.encoder, settings.cache_dir)
        with ledger.write() as db:
            request_rebuild(db)
        if not _await_rebuild(ledger):
            from memory_service.bootstrap import build_services

            with build_services(settings) as services:
                services.indexer.repair()
    typer.echo("The index is rebuilt.")


def rescan(data_dir: DataDirOption = None) -> None:
    """Run today's privacy rules over the global store, and hold what now fails."""
    from memory_service.bootstrap import build_core
    from memory_service.resolutions import rescan
    from memory_service.settings import load_settings

    with ledger_in(data_dir) as ledger:
        scrubber = build_core(load_settings()).scrubber
        outcome = rescan.rescan(ledger, scrubber, actor())
    typer.echo(
        f"Checked {outcome['checked']} entries: {outcome['held']} newly held,"
        f" {outcome['published']} no longer in doubt."
    )


def verify_audit(data_dir: DataDirOption = None) -> None:
    """Check the audit trail's hash chain."""
    from memory_service.audit.trail import verify

    with ledger_in(data_dir) as ledger, ledger.snapshot() as db:
        count, head = verify(db)
    typer.echo(f"The audit trail is intact: {count} events, ending in {head or 'nothing'}.")


def _embed_again(ledger: Ledger, encoder_name: str, cache_dir: Path) -> None:
    from rich.progress import Progress

    from memory_service.encoder import Encoder
    from memory_service.index.reindex import embed_again

    if _is_served(ledger):
        raise Conflict("The running service uses the old encoder. Stop it and its workers first.")
    encoder, done = Encoder(encoder_name, cache_dir), 0
    with Progress(transient=True) as progress:
        task = progress.add_task("Embedding", total=None)
        for count in embed_again(ledger, encoder):
            done += count
            progress.update(task, description=f"Embedded {done:,} memories")


def _is_served(ledger: Ledger) -> bool:
    from memory_service.jobs.lease import committer_holder

    with ledger.read() as db:
        return committer_holder(db) is not None


def _await_rebuild(ledger: Ledger) -> bool:
    """Wait while a running service rebuilds the index. False if none is running."""
    from memory_service.index.changes import is_rebuilt

    while _is_served(ledger):
        with ledger.read() as db:
            if is_rebuilt(db):
                return True
        time.sleep(0.1)
    return False
