"""Single named values about the store."""

from sqlalchemy import Connection, delete, select

from memory_service.ledger.database import upsert
from memory_service.ledger.tables import state


def get_state(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(state.c.value).where(state.c.name == name))
    return value


def set_state(db: Connection, name: str, value: str | None) -> None:
    if value is None:
        db.execute(delete(state).where(state.c.name == name))
    else:
        row = upsert(db, state).values(name=name, value=value)
        db.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
