"""The global store as a file, streamed so that memory stays flat."""

import csv
import io
from collections.abc import Iterable, Iterator

from fastapi.responses import StreamingResponse

from memory_service.admin.entries import load_entries, matching
from memory_service.admin.schemas import Entry, ExportQuery
from memory_service.audit.trail import record
from memory_service.index.base import Index
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import resolutions

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
_PAGE = 500
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def export_entries(
    ledger: Ledger, index: Index, query: ExportQuery, actor: str
) -> StreamingResponse:
    where, _ = matching(ledger, index, query)
    with ledger.write() as db:
        record(db, actor, "store.export", "resolutions", format=query.format)

    def pages() -> Iterator[list[Entry]]:
        for pks in ledger.pages(resolutions.c.pk, _PAGE, *where):
            with ledger.read() as db:
                page = load_entries(db, pks)
            yield page

    return StreamingResponse(
        _as_csv(pages()) if query.format == "csv" else _as_json_lines(pages()),
        media_type=MEDIA_TYPES[query.format],
        headers=attachment(f"resolutions.{query.format}"),
    )


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


def _as_json_lines(pages: Iterable[list[Entry]]) -> Iterator[str]:
    for page in pages:
        yield "".join(f"{entry.model_dump_json()}\n" for entry in page)


def _as_csv(pages: Iterable[list[Entry]]) -> Iterator[str]:
    # Excel reads UTF-8 only after a byte order mark.
    yield "\ufeff" + _csv_rows([Entry.model_fields])
    for page in pages:
        yield _csv_rows(entry.model_dump(mode="json").values() for entry in page)


def _csv_rows(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, list):
        value = " | ".join(value)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
