"""Reading the audit trail."""

from datetime import UTC, datetime, time

from sqlalchemy import CompoundSelect, Connection, literal, select, union

from memory_service.admin.schemas import Event, EventQuery, Events
from memory_service.audit.tables import audit
from memory_service.ledger.tables import customers, facts, tickets


def list_events(db: Connection, query: EventQuery) -> Events:
    """Newest first. Pages follow a cursor, since the trail grows while it is read."""
    events = select(audit).order_by(audit.c.pk.desc()).limit(query.limit + 1)
    if "." in query.action:
        events = events.where(audit.c.action == query.action)
    elif query.action:
        events = events.where(audit.c.action.startswith(f"{query.action}.", autoescape=True))
    if query.actor:
        events = events.where(audit.c.actor.icontains(query.actor, autoescape=True))
    if query.object_id:
        events = events.where(audit.c.object_id.in_(_object_ids(query.object_id)))
    if query.since:
        events = events.where(audit.c.at >= datetime.combine(query.since, time.min, UTC))
    if query.until:
        events = events.where(audit.c.at <= datetime.combine(query.until, time.max, UTC))
    if query.before:
        cursor = db.scalar(select(audit.c.pk).filter_by(id=query.before))
        events = events.where(audit.c.pk < (cursor or 0))
    rows = db.execute(events).all()
    page = list(map(Event.model_validate, rows[: query.limit]))
    return Events(events=page, next=page[-1].id if len(rows) > query.limit else None)


def _object_ids(wanted: str) -> CompoundSelect[tuple[str]]:
    """A customer's id also stands for their reference, their tickets and their facts."""
    own = customers.c.id == wanted
    return union(
        select(literal(wanted)),
        select(customers.c.ref).where(own),
        *(select(table.c.id).join(customers).where(own) for table in (tickets, facts)),
    )
