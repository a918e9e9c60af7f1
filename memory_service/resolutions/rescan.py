"""Runs today's privacy rules over stored entries, and holds what now fails."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Row, delete, select, update

from anonymization.terms import find_terms
from memory_service.audit.trail import record
from memory_service.errors import NotFound
from memory_service.ledger.database import Ledger, upsert
from memory_service.ledger.tables import contributions, resolutions, terms
from memory_service.resolutions.derive import derive_resolution
from memory_service.resolutions.review import admin_columns, identity_behind, reword, scrubbed
from memory_service.resolutions.wording import Scrubber, Wording

MORE_REMOVED = "Today's privacy rules removed more than the rules it was stored under."
_PAGE = 200


def rescan(ledger: Ledger, scrubber: Scrubber, actor: str) -> Counter[str]:
    """Check every entry. Counts those `checked`, and those newly `held` or `published`."""
    pks = (pk for page in ledger.pages(resolutions.c.pk, _PAGE) for pk in page)
    outcome = _recheck(ledger, scrubber, pks)
    with ledger.write() as db:
        record(db, actor, "store.rescan", "resolutions", **outcome)
    return outcome


def teach(ledger: Ledger, scrubber: Scrubber, term: str, *, keep: bool, actor: str) -> Counter[str]:
    """Teach the anonymizer that a word is safe, or must always go, and recheck its entries."""
    with ledger.write() as db:
        taught = upsert(db, terms).values(term=_stored_form(term), keep=keep)
        db.execute(taught.on_conflict_do_update(index_elements=["term"], set_={"keep": keep}))
        # The word itself may be a name, so the trail doesn't repeat it.
        record(db, actor, "term.keep" if keep else "term.remove", "terms")
    return _recheck(ledger, scrubber, _mentioning(ledger, term, in_doubt=keep))


def forget(ledger: Ledger, scrubber: Scrubber, term: str, actor: str) -> Counter[str]:
    """Undo a lesson. Entries that a safe word had let through are judged again."""
    with ledger.write() as db:
        if not db.execute(delete(terms).filter_by(term=_stored_form(term))).rowcount:
            raise NotFound("That word was never taught.")
        record(db, actor, "term.forget", "terms")
    return _recheck(ledger, scrubber, _mentioning(ledger, term))


def _mentioning(ledger: Ledger, term: str, *, in_doubt: bool = False) -> list[int]:
    """Entries with the word in any wording or, for `in_doubt`, in one that has doubts."""
    pks: set[int] = set()
    for table, entry_pk in ((resolutions, "pk"), (contributions, "resolution_pk")):
        wordings = select(*table.c[entry_pk, "doubtful", "problem", "solution"])
        for page in ledger.pages(table.c.pk, _PAGE):
            with ledger.read() as db:
                rows = db.execute(wordings.where(table.c.pk.in_(page))).all()
            # SQL can't ignore accents and letter case in the way that the anonymizer does.
            pks.update(
                pk
                for pk, doubtful, problem, solution in rows
                if pk
                and (doubtful or not in_doubt)
                and any(find_terms(f"{problem}\n{solution}", (term,)))
            )
    return sorted(pks)


def _stored_form(term: str) -> str:
    # Python would lower İ to an i and a separate dot.
    return term.replace("İ", "i").lower()


def _recheck(ledger: Ledger, scrubber: Scrubber, pks: Iterable[int]) -> Counter[str]:
    outcome = Counter(checked=0, held=0, published=0)
    for pk in pks:
        outcome["checked"] += 1
        if status := _recheck_entry(ledger, scrubber, pk):
            outcome[status] += 1
    return outcome


def _recheck_entry(ledger: Ledger, scrubber: Scrubber, pk: int) -> str | None:
    """Scrub every wording of the entry again. Returns its status if that changed."""
    with ledger.read() as db:
        before = db.execute(select(resolutions).filter_by(pk=pk)).first()
        sources = db.execute(select(contributions).filter_by(resolution_pk=pk)).all()
        identity = identity_behind(db, pk)
    if before is None:
        return None

    def scrub_again(row: Row[Any]) -> Wording:
        return scrubbed(scrubber, row.problem, row.solution, identity)

    own = None if before.wording_hash else scrub_again(before)
    rescrubbed = [(source, scrub_again(source)) for source in sources]

    with ledger.write() as db:
        entry = db.execute(select(resolutions).filter_by(pk=pk)).first()
        if entry is None:
            return None
        for source, wording in rescrubbed:
            reasons = _reasons(source, source.privacy_reasons, wording)
            changes = {
                **wording.columns(),
                "wording_hash": wording.hash,
                "privacy_reasons": reasons,
            }
            db.execute(update(contributions).filter_by(pk=source.pk), changes)
            if source.wording_hash == entry.wording_hash and _has_new_doubts(source, wording):
                reword(db, entry, {})
        if own and entry.version == before.version:
            columns = {
                **admin_columns(own),
                "hold_reasons": _reasons(entry, entry.hold_reasons, own),
            }
            if _has_new_doubts(entry, own):
                reword(db, entry, columns)
            else:
                db.execute(update(resolutions).filter_by(pk=pk), columns)
        status = derive_resolution(db, pk)
    return status if status != before.status else None


def _was_masked(row: Row[Any], wording: Wording) -> bool:
    return (row.problem, row.solution) != (wording.problem.text, wording.solution.text)


def _has_new_doubts(row: Row[Any], wording: Wording) -> bool:
    return _was_masked(row, wording) or not set(wording.doubtful) <= set(row.doubtful)


def _reasons(row: Row[Any], earlier: list[str], wording: Wording) -> list[str]:
    """Only a doubt about a word can be cleared by scrubbing again: the word is still there."""
    if _was_masked(row, wording) or MORE_REMOVED in earlier:
        return [*wording.hold_reasons, MORE_REMOVED]
    return wording.hold_reasons if row.doubtful else wording.hold_reasons or earlier
