"""The `import` command."""

import io
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from memory_service.cli.remote import DataDirOption, KeyOption, UrlOption, connect
from memory_service.errors import Invalid


def _text_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise typer.BadParameter("Name one such as utf-8, utf-16 or cp1252.") from None
    return name


def import_tickets(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            exists=True, dir_okay=False, help="JSON, JSON Lines, Zendesk's JSON export, or CSV."
        ),
    ] = None,
    vendor: Annotated[
        Literal["zendesk", "intercom", "freshdesk", "chatwoot"] | None,
        typer.Option("--from", help="Fetch from this helpdesk, from where the last run ended."),
    ] = None,
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="With --from: start again at this day."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help="Name a CSV column, as in text='Comment'."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 01/02/2026.")
    ] = None,
    encoding: Annotated[
        str, typer.Option(callback=_text_encoding, help="The files' text encoding.")
    ] = "utf-8-sig",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Read and check, and store nothing.")
    ] = False,
    show: Annotated[
        bool, typer.Option("--show", help="A dry run that prints each ticket as a line of JSON.")
    ] = False,
    wait: Annotated[bool, typer.Option(help="Wait until the tickets are learned.")] = True,
    url: UrlOption = None,
    key: KeyOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Import finished tickets from files or from a helpdesk."""
    from memory_service.helpdesks.vendors import find_helpdesk
    from memory_service.importing.backfill import Bookmark, bookmark_path, read_helpdesk
    from memory_service.importing.columns import parse_choices
    from memory_service.importing.entries import FileOptions
    from memory_service.importing.run import Import
    from memory_service.settings import load_settings

    if bool(files) == bool(vendor):
        raise Invalid("Name either files or a helpdesk: import FILE, or import --from zendesk.")
    if since and not vendor:
        raise Invalid("--since goes with --from. A file is imported whole.")

    run, bookmark_file = Import(), None
    if vendor:
        settings = load_settings()
        helpdesk = find_helpdesk(settings.helpdesks, vendor)
        bookmark_file = bookmark_path(data_dir or settings.data_dir, helpdesk, url)
        start = Bookmark(since=since.replace(tzinfo=UTC)) if since else Bookmark.load(bookmark_file)
        run.note(start.describe())
        entries = read_helpdesk(helpdesk, start, run.patiently)
    else:
        options = FileOptions(parse_choices(column or []), date_order, encoding)
        entries = run.read_files(files or [], options)

    if dry_run or show:
        run.check(entries, show=show)
        ending = "Dry run: nothing was stored."
    else:
        with connect(url, key, data_dir) as http:
            ending = run.send(entries, http, bookmark_file, wait=wait)
    typer.echo("\n".join([*run.summary.lines(), ending]), err=show)
    if run.summary.problems:
        raise typer.Exit(1)
