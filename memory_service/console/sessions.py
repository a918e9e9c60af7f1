"""Sessions. They live in the ledger, so that any API process honours them."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, insert, select

from memory_service.audit.trail import record
from memory_service.console.tables import console_sessions
from memory_service.errors import Unauthorized
from memory_service.fields import digest, now
from memory_service.keys.service import Keyring, Principal
from memory_service.ledger.database import Ledger

LIFETIME = timedelta(hours=12)


def open_session(ledger: Ledger, keyring: Keyring, key: str) -> str:
    """Exchange an admin key for the value of a cookie."""
    key_hash = digest(key.strip())
    admin = keyring.look_up(key_hash)
    if admin is None:
        raise Unauthorized("This key is unknown or has been revoked.")
    admin.require_admin()
    cookie = secrets.token_urlsafe()
    session = {"hash": digest(cookie), "key_hash": key_hash, "expires_at": now() + LIFETIME}
    with ledger.write() as db:
        db.execute(delete(console_sessions).where(console_sessions.c.expires_at <= now()))
        db.execute(insert(console_sessions), session)
        record(db, admin.actor, "console.sign_in", admin.id)
    return cookie


def find_admin(ledger: Ledger, keyring: Keyring, cookie: str) -> Principal:
    """The key is checked every time, so that its sessions end with it."""
    live = select(console_sessions.c.key_hash).where(
        console_sessions.c.hash == digest(cookie), console_sessions.c.expires_at > now()
    )
    with ledger.read() as db:
        key_hash = db.scalar(live)
    admin = keyring.look_up(key_hash) if key_hash else None
    if admin is None:
        raise Unauthorized("Sign in first.")
    return admin


def close_session(ledger: Ledger, cookie: str, admin: Principal) -> None:
    with ledger.write() as db:
        db.execute(delete(console_sessions).filter_by(hash=digest(cookie)))
        record(db, admin.actor, "console.sign_out", admin.id)
