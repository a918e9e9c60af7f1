from sqlalchemy import Index

from memory_service.ledger.tables import resolutions

# An entry's row holds kilobytes of text and vectors, so a list is sorted from these alone.
by_age = Index(None, resolutions.c.pk, resolutions.c.status)
by_standing = Index(
    "ix_resolutions_listing",
    *resolutions.c["status", "confirmations", "helped", "failed", "served", "last_seen_at", "pk"],
)
