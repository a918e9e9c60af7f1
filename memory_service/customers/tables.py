from sqlalchemy import Column, Table, Text

from memory_service.ledger.columns import UtcTime, metadata

# Stops an older backup, or a helpdesk fetch in flight, from bringing a customer back.
erasures = Table(
    "erasures",
    metadata,
    Column("ref", Text, primary_key=True),
    # Cleared once no fetch from before the erasure is left.
    Column("id_hash", Text, index=True),
    Column("at", UtcTime, nullable=False),
)
