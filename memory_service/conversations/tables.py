"""What is recorded of a live conversation: counts and times, never its text."""

from sqlalchemy import JSON, BigInteger, Column, Float, Index, Integer, Table, Text

from memory_service.ledger.columns import UtcTime, metadata, owned_by, primary_key

conversations = Table(
    "conversations",
    metadata,
    primary_key(),
    owned_by("customers", index=False),
    # Not unique: a customer may open another conversation with the same words.
    Column("id", Text, nullable=False),
    Column("started_at", UtcTime, nullable=False, index=True),
    Column("duration_seconds", Float, nullable=False),
    # The length of the last request, instructions aside.
    Column("messages", Integer, nullable=False),
    Column("agent", Text),
    # Hand-overs that the caller never saw, each with a digest of the history that led to it.
    Column("hidden_handovers", JSON, nullable=False),
    Column("handovers", Integer, nullable=False),
    Column("replies", Integer, nullable=False),
    Column("model_calls", Integer, nullable=False),
    Column("tokens_sent", BigInteger, nullable=False),
    Column("tokens_saved", BigInteger, nullable=False),
    # Summed over the replies.
    Column("first_token_ms", Float, nullable=False),
    Column("outcome", Text),
    Column("rating", Integer),
    Index(None, "customer_pk", "id"),
    sqlite_autoincrement=True,
)
