from sqlalchemy import Index

from memory_service.ledger.tables import resolutions

# An entry's row holds kilobytes of text and vectors, so a list is sorted from this alone.
listing = Index(
    "ix_resolutions_listing",
    *resolutions.c["status", "confirmations", "helped", "failed", "served", "last_seen_at", "pk"],
)
