"""Alembic's entry point. `memory_service.ledger.migrate` supplies the connection."""

from alembic import context

from memory_service.ledger.migrate import all_tables

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=all_tables(),
    render_as_batch=True,
)
context.run_migrations()
