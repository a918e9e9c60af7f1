"""The tables of tickets and memories. A `pk` is internal; an `id` is what callers see."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from memory_service.ledger.columns import Key, UtcTime, metadata, owned_by, primary_key

POSITION_BITS = 16
"""A passage's `pk` is its ticket's `pk`, then this many bits of its position in the ticket."""

# Keys are never reused, so a stale index point can't come to name someone else's row.
customers = Table(
    "customers",
    metadata,
    primary_key(),
    Column("id", Text, nullable=False, unique=True),
    # Stands for the customer in the index and the audit trail.
    Column("ref", Text, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

tickets = Table(
    "tickets",
    metadata,
    primary_key(),
    Column("id", Text, nullable=False, unique=True),
    owned_by("customers"),
    Column("content_hash", Text, nullable=False),
    # received, drafted, committed, done
    Column("stage", Text, nullable=False, index=True),
    # False when a key confined to one customer sent it.
    Column("trusted", Boolean, nullable=False),
    Column("subject", Text, nullable=False),
    Column("happened_at", UtcTime, nullable=False, index=True),
    Column("received_at", UtcTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

ticket_bodies = Table(
    "ticket_bodies",
    metadata,
    owned_by("tickets"),
    # A Ticket as JSON: as received until it is processed, then cleaned, with secrets masked.
    Column("body", Text, nullable=False),
)

passages = Table(
    "passages",
    metadata,
    Column("pk", Key, primary_key=True, autoincrement=False),
    owned_by("customers"),
    owned_by("tickets"),
    Column("message_id", Text, nullable=False),
    Column("role", Text, nullable=False),
    Column("author", Text),
    Column("at", UtcTime, nullable=False),
    # Part of the ticket's solution.
    Column("solved", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    # The vector, with a sketch of each word: see `recall.sketches`.
    Column("vector", LargeBinary, nullable=False),
)

# What each ticket, or a caller with no ticket, said. Facts are derived from these.
claims = Table(
    "claims",
    metadata,
    primary_key(),
    owned_by("customers"),
    owned_by("tickets", nullable=True),
    Column("message_id", Text),
    Column("slot", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("ended", Boolean, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("text", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
)

# A deleted fact, by hash. Claims of it up to `until` are ignored.
retractions = Table(
    "retractions",
    metadata,
    primary_key(),
    owned_by("customers"),
    Column("claim_hash", Text, nullable=False),
    Column("until", UtcTime, nullable=False),
)

facts = Table(
    "facts",
    metadata,
    primary_key(),
    Column("id", Text, nullable=False, unique=True),
    owned_by("customers", index=False),
    Column("slot", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("ticket_id", Text),
    Column("message_id", Text),
    Column("since", UtcTime, nullable=False),
    # Null while the fact is current.
    Column("until", UtcTime),
    Column("confirmed_at", UtcTime, nullable=False),
    Column("confirmations", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Index(None, "customer_pk", "until"),
    sqlite_autoincrement=True,
)

resolutions = Table(
    "resolutions",
    metadata,
    primary_key(),
    Column("id", Text, nullable=False, unique=True),
    # published, held, rejected, retired
    Column("status", Text, nullable=False),
    # The status an admin chose. It outlasts changes to the contributions.
    Column("decision", Text),
    Column("decision_reason", Text),
    # The contribution whose wording it shows; null once an admin has written the wording.
    Column("wording_hash", Text),
    Column("by_hand", Boolean, nullable=False),
    # Rises with every change of wording or status, so admins can't overwrite each other.
    Column("version", Integer, nullable=False),
    Column("hold_reasons", JSON, nullable=False),
    Column("doubtful", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    # Distinct customers who had it in a ticket, and those of them who said that it worked.
    Column("customers", Integer, nullable=False),
    Column("confirmations", Integer, nullable=False),
    # Feedback, one voice a customer.
    Column("helped", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("served", Integer, nullable=False),
    # Agent replies that its tickets took, in all.
    Column("replies", Integer, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("last_seen_at", UtcTime, nullable=False),
    Column("decided_at", UtcTime),
    Column("problem", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Index(None, "status", "pk"),
    sqlite_autoincrement=True,
)

# What each ticket gave to a resolution, already anonymized.
contributions = Table(
    "contributions",
    metadata,
    primary_key(),
    # Null until the committer has placed it.
    owned_by("resolutions", nullable=True),
    owned_by("customers"),
    owned_by("tickets"),
    Column("message_ids", JSON, nullable=False),
    Column("confirmed", Boolean, nullable=False),
    Column("replies", Integer, nullable=False),
    # The anonymizer's reasons stand apart, because a taught word can clear them.
    Column("hold_reasons", JSON, nullable=False),
    Column("privacy_reasons", JSON, nullable=False),
    Column("doubtful", JSON, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("wording_hash", Text, nullable=False, index=True),
    Column("problem", Text, nullable=False),
    Column("solution", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),
)

# Wordings that an admin's edit replaced.
versions = Table(
    "versions",
    metadata,
    primary_key(),
    owned_by("resolutions"),
    Column("version", Integer, nullable=False),
    Column("replaced_at", UtcTime, nullable=False),
    Column("replaced_by", Text, nullable=False),
    Column("wording_hash", Text),
    Column("problem", Text, nullable=False),
    Column("solution", Text, nullable=False),
)

# Outlives a rejected entry's tickets, so that sending them again doesn't publish it.
rejected_wordings = Table(
    "rejected_wordings", metadata, Column("wording_hash", Text, primary_key=True)
)

feedback = Table(
    "feedback",
    metadata,
    primary_key(),
    owned_by("resolutions", index=False),
    owned_by("customers"),
    Column("helped", Boolean, nullable=False),
    Column("at", UtcTime, nullable=False),
    Index(None, "resolution_pk", "customer_pk", unique=True),
)

# Words that admins taught the anonymizer.
terms = Table(
    "terms",
    metadata,
    Column("term", Text, primary_key=True),
    Column("keep", Boolean, nullable=False),
)

# Daily totals, such as `questions` or `removed.PERSON`.
counters = Table(
    "counters",
    metadata,
    Column("day", Date, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# Single values about the store, such as the encoder that made its vectors.
state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
