from sqlalchemy import JSON, Column, Table

from memory_service.ledger.columns import metadata, owned_by, primary_key

# What `create_bank` said about how `reflect` should answer. The global bank's row has no customer.
bank_profiles = Table(
    "bank_profiles",
    metadata,
    primary_key(),
    owned_by("customers", nullable=True),
    Column("profile", JSON, nullable=False),
)
