"""Making, checking and revoking keys. Only their hashes are stored."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Row, insert, select, update

from memory_service.audit.trail import record
from memory_service.errors import Forbidden, Invalid, NotFound
from memory_service.fields import digest, new_id, now
from memory_service.keys.tables import keys
from memory_service.ledger.database import Ledger

Role = Literal["agent", "admin"]

TRUST_SECONDS = 0.5
"""How long a process believes a checked key. Revoking waits this out before it returns."""


@dataclass(frozen=True)
class Principal:
    id: str
    name: str
    role: Role
    customer_id: str | None = None

    @property
    def actor(self) -> str:
        """How the audit trail names this key."""
        return f"{self.name} ({self.id})"

    def require_customer(self, customer_id: str) -> None:
        if self.customer_id not in (None, customer_id):
            raise Forbidden("This key is confined to another customer.")

    def require_unconfined(self) -> None:
        if self.customer_id is not None:
            raise Forbidden("This key is confined to one customer, and can't use this route.")

    def require_admin(self) -> None:
        if self.role != "admin":
            raise Forbidden("This needs an admin key.")


class Keyring:
    """Finds whose a key is."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._fixed: dict[str, Principal] = {}
        self._checked: dict[str, tuple[float, Principal]] = {}

    def trust(self, key: str, principal: Principal) -> None:
        """Accept a key that isn't in the ledger, for as long as this process runs."""
        self._fixed[digest(key)] = principal

    def remembered(self, key_hash: str) -> Principal | None:
        """The answer, if it needs no look at the ledger."""
        until, principal = self._checked.get(key_hash, (0.0, None))
        return principal if time.monotonic() < until else self._fixed.get(key_hash)

    def look_up(self, key_hash: str) -> Principal | None:
        if principal := self.remembered(key_hash):
            return principal
        until = time.monotonic() + TRUST_SECONDS
        live = select(keys).where(keys.c.hash == key_hash, keys.c.revoked_at.is_(None))
        with self._ledger.read() as db:
            row = db.execute(live).first()
        if row is None:
            return None
        principal = Principal(row.id, row.name, row.role, row.customer_id)
        self._checked[key_hash] = (until, principal)
        return principal


def new_secret() -> str:
    # A key this random can't be guessed from its hash, so a slow hash would add nothing.
    return f"sm_{secrets.token_hex(24)}"


def create_key(
    ledger: Ledger, *, name: str, role: Role, customer_id: str | None = None, actor: str
) -> tuple[str, str]:
    """Return the new key's id and the key, which can't be shown again."""
    if role == "admin" and customer_id is not None:
        raise Invalid("Only an agent key can be confined to a customer.")
    key_id, secret = new_id("key"), new_secret()
    row = {"id": key_id, "name": name, "role": role, "customer_id": customer_id}
    with ledger.write() as db:
        db.execute(insert(keys), {**row, "hash": digest(secret), "created_at": now()})
        record(db, actor, "key.create", key_id, role=role)
    return key_id, secret


def list_keys(ledger: Ledger) -> Sequence[Row[Any]]:
    with ledger.read() as db:
        return db.execute(select(keys).order_by(keys.c.created_at)).all()


def revoke_key(ledger: Ledger, key_id: str, actor: str) -> None:
    with ledger.write() as db:
        if not db.execute(update(keys).where(keys.c.id == key_id), {"revoked_at": now()}).rowcount:
            raise NotFound("No key has that id. `support-memory keys list` shows the ids.")
        record(db, actor, "key.revoke", key_id)
    time.sleep(TRUST_SECONDS)
