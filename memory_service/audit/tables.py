from sqlalchemy import JSON, Column, Table, Text

from memory_service.ledger.columns import UtcTime, metadata, primary_key

# Triggers refuse every update and delete.
audit = Table(
    "audit",
    metadata,
    primary_key(),
    Column("id", Text, nullable=False, unique=True),
    Column("at", UtcTime, nullable=False, index=True),
    Column("actor", Text, nullable=False),
    # The object's kind, a dot and a verb, such as `resolution.approve`.
    Column("action", Text, nullable=False, index=True),
    Column("object_id", Text, nullable=False, index=True),
    Column("detail", JSON, nullable=False),
    Column("hash", Text, nullable=False),
)
