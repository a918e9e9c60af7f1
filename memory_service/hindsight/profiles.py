"""A bank's mission and disposition, which steer `reflect`."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select

from memory_service.customers.identity import ensure_customer
from memory_service.hindsight.schemas import GLOBAL_BANK, BankProfile
from memory_service.hindsight.tables import bank_profiles
from memory_service.ledger.database import Ledger
from memory_service.ledger.tables import customers

_TASK = "Answer the question from the memory that follows. If it doesn't tell, say so."
_TRAITS = ("skepticism", "literalism", "empathy")


def update_profile(ledger: Ledger, bank_id: str, changes: dict[str, Any]) -> BankProfile:
    if not changes:
        return read_profile(ledger, bank_id)
    with ledger.write() as db:
        profile = _stored(db, bank_id) | changes
        owner = {"customer_pk": None if bank_id == GLOBAL_BANK else ensure_customer(db, bank_id)}
        db.execute(delete(bank_profiles).filter_by(**owner))
        db.execute(insert(bank_profiles), {**owner, "profile": profile})
    return BankProfile(**profile)


def read_profile(ledger: Ledger, bank_id: str) -> BankProfile:
    with ledger.read() as db:
        return BankProfile(**_stored(db, bank_id))


def mission_of(profile: BankProfile) -> str:
    return profile.reflect_mission or profile.mission


def disposition_of(profile: BankProfile) -> dict[str, int]:
    return {trait: getattr(profile, f"disposition_{trait}") for trait in _TRAITS}


def instructions_of(profile: BankProfile) -> str:
    levels = ", ".join(f"{trait} {level}" for trait, level in disposition_of(profile).items())
    manner = f"Your manner, from 1 (least) to 5 (most): {levels}."
    return "\n".join(filter(None, [mission_of(profile), profile.background, manner, _TASK]))


def _stored(db: Connection, bank_id: str) -> dict[str, Any]:
    owned = customers.c.id.is_(None) if bank_id == GLOBAL_BANK else customers.c.id == bank_id
    return db.scalar(select(bank_profiles.c.profile).outerjoin(customers).where(owned)) or {}
