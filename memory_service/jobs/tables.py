from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from memory_service.ledger.columns import UtcTime, metadata, owned_by, primary_key

# A job either processes a stored ticket or fetches one from a helpdesk.
jobs = Table(
    "jobs",
    metadata,
    primary_key(),
    owned_by("tickets", nullable=True),
    Column("reference", Text, index=True),
    Column("backfill", Boolean, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    # While a worker holds the job, this is when its lease runs out.
    Column("due_at", UtcTime, nullable=False),
    Column("holder", Text),
    Column("attempts", Integer, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("error", Text),
    Index(None, "failed", "backfill", "due_at"),
    sqlite_autoincrement=True,
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("until", UtcTime, nullable=False),
)
