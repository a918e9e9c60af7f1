"""Webhook calls already acted on."""

from sqlalchemy import Column, Table, Text

from memory_service.ledger.columns import UtcTime, metadata

deliveries = Table(
    "deliveries",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("received_at", UtcTime, nullable=False, index=True),
)
