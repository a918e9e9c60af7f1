"""The first stored format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("object_id", sa.Text(), nullable=False),
        sa.Column("detail", sa.JSON(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_audit")),
        sa.UniqueConstraint("id", name=op.f("uq_audit_id")),
    )
    op.create_index(op.f("ix_audit_action"), "audit", ["action"], unique=False)
    op.create_index(op.f("ix_audit_at"), "audit", ["at"], unique=False)
    op.create_index(op.f("ix_audit_object_id"), "audit", ["object_id"], unique=False)
    op.create_table(
        "console_sessions",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("key_hash", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_console_sessions")),
    )
    op.create_table(
        "counters",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "name", name=op.f("pk_counters")),
    )
    op.create_table(
        "customers",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_customers")),
        sa.UniqueConstraint("id", name=op.f("uq_customers_id")),
        sa.UniqueConstraint("ref", name=op.f("uq_customers_ref")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "deliveries",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_deliveries")),
    )
    op.create_index(op.f("ix_deliveries_received_at"), "deliveries", ["received_at"], unique=False)
    op.create_table(
        "erasures",
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("id_hash", sa.Text(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("ref", name=op.f("pk_erasures")),
    )
    op.create_index(op.f("ix_erasures_id_hash"), "erasures", ["id_hash"], unique=False)
    op.create_table(
        "index_changes",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("point", sa.BigInteger(), nullable=False),
        sa.Column("applied", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_index_changes")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_index_changes_applied"), "index_changes", ["applied"], unique=False)
    op.create_table(
        "keys",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=True),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_keys")),
        sa.UniqueConstraint("hash", name=op.f("uq_keys_hash")),
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_leases")),
    )
    op.create_table(
        "rejected_wordings",
        sa.Column("wording_hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("wording_hash", name=op.f("pk_rejected_wordings")),
    )
    op.create_table(
        "resolutions",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=True),
        sa.Column("decision_reason", sa.Text(), nullable=True),
        sa.Column("wording_hash", sa.Text(), nullable=True),
        sa.Column("by_hand", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("hold_reasons", sa.JSON(), nullable=False),
        sa.Column("doubtful", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("customers", sa.Integer(), nullable=False),
        sa.Column("confirmations", sa.Integer(), nullable=False),
        sa.Column("helped", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("served", sa.Integer(), nullable=False),
        sa.Column("replies", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("last_seen_at", sa.DateTime(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_resolutions")),
        sa.UniqueConstraint("id", name=op.f("uq_resolutions_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_resolutions_listing",
        "resolutions",
        ["status", "confirmations", "helped", "failed", "served", "last_seen_at", "pk"],
        unique=False,
    )
    op.create_index(op.f("ix_resolutions_pk_status"), "resolutions", ["pk", "status"], unique=False)
    op.create_index(op.f("ix_resolutions_status_pk"), "resolutions", ["status", "pk"], unique=False)
    op.create_table(
        "state",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_state")),
    )
    op.create_table(
        "terms",
        sa.Column("term", sa.Text(), nullable=False),
        sa.Column("keep", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("term", name=op.f("pk_terms")),
    )
    op.create_table(
        "bank_profiles",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("customer_pk", KEY, nullable=True),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_bank_profiles_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_bank_profiles")),
    )
    op.create_index(
        op.f("ix_bank_profiles_customer_pk"), "bank_profiles", ["customer_pk"], unique=False
    )
    op.create_table(
        "conversations",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("duration_seconds", sa.Float(), nullable=False),
        sa.Column("messages", sa.Integer(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=True),
        sa.Column("hidden_handovers", sa.JSON(), nullable=False),
        sa.Column("handovers", sa.Integer(), nullable=False),
        sa.Column("replies", sa.Integer(), nullable=False),
        sa.Column("model_calls", sa.Integer(), nullable=False),
        sa.Column("tokens_sent", sa.BigInteger(), nullable=False),
        sa.Column("tokens_saved", sa.BigInteger(), nullable=False),
        sa.Column("first_token_ms", sa.Float(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("rating", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_conversations_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_conversations")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_conversations_customer_pk_id"),
        "conversations",
        ["customer_pk", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_conversations_started_at"), "conversations", ["started_at"], unique=False
    )
    op.create_table(
        "facts",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("ticket_id", sa.Text(), nullable=True),
        sa.Column("message_id", sa.Text(), nullable=True),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=True),
        sa.Column("confirmed_at", sa.DateTime(), nullable=False),
        sa.Column("confirmations", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"], ["customers.pk"], name=op.f("fk_facts_customer_pk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_facts")),
        sa.UniqueConstraint("id", name=op.f("uq_facts_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_facts_customer_pk_until"), "facts", ["customer_pk", "until"], unique=False
    )
    op.create_table(
        "feedback",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("resolution_pk", KEY, nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("helped", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_feedback_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["resolution_pk"],
            ["resolutions.pk"],
            name=op.f("fk_feedback_resolution_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_feedback")),
    )
    op.create_index(op.f("ix_feedback_customer_pk"), "feedback", ["customer_pk"], unique=False)
    op.create_index(
        op.f("ix_feedback_resolution_pk_customer_pk"),
        "feedback",
        ["resolution_pk", "customer_pk"],
        unique=True,
    )
    op.create_table(
        "retractions",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("claim_hash", sa.Text(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_retractions_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_retractions")),
    )
    op.create_index(
        op.f("ix_retractions_customer_pk"), "retractions", ["customer_pk"], unique=False
    )
    op.create_table(
        "tickets",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("content_hash", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("trusted", sa.Boolean(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("happened_at", sa.DateTime(), nullable=False),
        sa.Column("received_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_tickets_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_tickets")),
        sa.UniqueConstraint("id", name=op.f("uq_tickets_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tickets_customer_pk"), "tickets", ["customer_pk"], unique=False)
    op.create_index(op.f("ix_tickets_happened_at"), "tickets", ["happened_at"], unique=False)
    op.create_index(op.f("ix_tickets_received_at"), "tickets", ["received_at"], unique=False)
    op.create_index(op.f("ix_tickets_stage"), "tickets", ["stage"], unique=False)
    op.create_table(
        "versions",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("resolution_pk", KEY, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("replaced_at", sa.DateTime(), nullable=False),
        sa.Column("replaced_by", sa.Text(), nullable=False),
        sa.Column("wording_hash", sa.Text(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["resolution_pk"],
            ["resolutions.pk"],
            name=op.f("fk_versions_resolution_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_versions")),
    )
    op.create_index(op.f("ix_versions_resolution_pk"), "versions", ["resolution_pk"], unique=False)
    op.create_table(
        "claims",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("ticket_pk", KEY, nullable=True),
        sa.Column("message_id", sa.Text(), nullable=True),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_claims_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["ticket_pk"], ["tickets.pk"], name=op.f("fk_claims_ticket_pk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_claims")),
    )
    op.create_index(op.f("ix_claims_customer_pk"), "claims", ["customer_pk"], unique=False)
    op.create_index(op.f("ix_claims_ticket_pk"), "claims", ["ticket_pk"], unique=False)
    op.create_table(
        "contributions",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("resolution_pk", KEY, nullable=True),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("ticket_pk", KEY, nullable=False),
        sa.Column("message_ids", sa.JSON(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("replies", sa.Integer(), nullable=False),
        sa.Column("hold_reasons", sa.JSON(), nullable=False),
        sa.Column("privacy_reasons", sa.JSON(), nullable=False),
        sa.Column("doubtful", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("wording_hash", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("solution", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_contributions_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["resolution_pk"],
            ["resolutions.pk"],
            name=op.f("fk_contributions_resolution_pk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["ticket_pk"],
            ["tickets.pk"],
            name=op.f("fk_contributions_ticket_pk"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_contributions")),
    )
    op.create_index(
        op.f("ix_contributions_customer_pk"), "contributions", ["customer_pk"], unique=False
    )
    op.create_index(
        op.f("ix_contributions_resolution_pk"), "contributions", ["resolution_pk"], unique=False
    )
    op.create_index(
        op.f("ix_contributions_ticket_pk"), "contributions", ["ticket_pk"], unique=False
    )
    op.create_index(
        op.f("ix_contributions_wording_hash"), "contributions", ["wording_hash"], unique=False
    )
    op.create_table(
        "jobs",
        sa.Column("pk", KEY, nullable=False),
        sa.Column("ticket_pk", KEY, nullable=True),
        sa.Column("reference", sa.Text(), nullable=True),
        sa.Column("backfill", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["ticket_pk"], ["tickets.pk"], name=op.f("fk_jobs_ticket_pk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_jobs")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_jobs_failed_backfill_due_at"),
        "jobs",
        ["failed", "backfill", "due_at"],
        unique=False,
    )
    op.create_index(op.f("ix_jobs_reference"), "jobs", ["reference"], unique=False)
    op.create_index(op.f("ix_jobs_ticket_pk"), "jobs", ["ticket_pk"], unique=False)
    op.create_table(
        "passages",
        sa.Column("pk", KEY, autoincrement=False, nullable=False),
        sa.Column("customer_pk", KEY, nullable=False),
        sa.Column("ticket_pk", KEY, nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("solved", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_pk"],
            ["customers.pk"],
            name=op.f("fk_passages_customer_pk"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["ticket_pk"], ["tickets.pk"], name=op.f("fk_passages_ticket_pk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name=op.f("pk_passages")),
    )
    op.create_index(op.f("ix_passages_customer_pk"), "passages", ["customer_pk"], unique=False)
    op.create_index(op.f("ix_passages_ticket_pk"), "passages", ["ticket_pk"], unique=False)
    op.create_table(
        "ticket_bodies",
        sa.Column("ticket_pk", KEY, nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["ticket_pk"],
            ["tickets.pk"],
            name=op.f("fk_ticket_bodies_ticket_pk"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("ix_ticket_bodies_ticket_pk"), "ticket_bodies", ["ticket_pk"], unique=False
    )
    _make_audit_append_only()


def _make_audit_append_only() -> None:
    refusal = "'the audit trail is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        for verb in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER audit_no_{verb} BEFORE {verb} ON audit"
                f" BEGIN SELECT RAISE(ABORT, {refusal}); END"
            )
    else:
        op.execute(
            "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql"
            f" AS $$ BEGIN RAISE EXCEPTION {refusal}; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit"
            " FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change()"
        )
