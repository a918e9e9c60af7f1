from sqlalchemy import Column, Table, Text

from memory_service.ledger.columns import UtcTime, metadata

console_sessions = Table(
    "console_sessions",
    metadata,
    # Of the cookie, which is never stored.
    Column("hash", Text, primary_key=True),
    # No foreign key, since a key from the environment has no row.
    Column("key_hash", Text, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)
