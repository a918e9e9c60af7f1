from types import SimpleNamespace

import pytest

from memory_service.importing.entries import FileOptions, Found, Rejected, Skipped
from memory_service.importing.files import read_file


@pytest.fixture
def read(tmp_path):
    """Saves a file and reads it as `import` does."""

    def read(content, name="tickets", **options):
        path, notes = tmp_path / name, []
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with path.open("rb") as file:
            entries = list(read_file(path, file, FileOptions(**options), notes.append))
        tickets = [entry.ticket for entry in entries if isinstance(entry, Found)]
        return SimpleNamespace(
            tickets=tickets,
            ids=[ticket.id for ticket in tickets],
            problems=[f"{e.place}: {e.cause}" for e in entries if isinstance(e, Rejected)],
            skipped=entries.count(Skipped()),
            notes=notes,
        )

    return read
