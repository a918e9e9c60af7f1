"""Takes jobs from the ledger, whichever way it was woken."""

import faulthandler
import logging
import sys
import time

from sqlalchemy import select

from anonymization import Identity
from memory_service.bootstrap import Core
from memory_service.customers.erasure import was_erased_since
from memory_service.errors import ServiceError, Unavailable
from memory_service.jobs import queue
from memory_service.jobs.queue import Job
from memory_service.jobs.repeater import Repeater
from memory_service.ledger.tables import ticket_bodies, tickets
from memory_service.tickets.drafts import store_drafts
from memory_service.tickets.intake import accept_ticket
from memory_service.tickets.schemas import Ticket
from workers.drafting import draft
from workers.extraction import build_extractor
from workers.helpdesk_fetch import fetch_ticket

log = logging.getLogger(__name__)

REST_SECONDS = 1.0
_LONGEST_JOB_SECONDS = 1800


class Worker:
    def __init__(self, core: Core, holder: str) -> None:
        self._core = core
        self._ledger = core.ledger
        self._holder = holder
        self._lease_seconds = core.settings.lease_seconds
        self._extractor = build_extractor(core.settings, core.encoder)

    def warm_up(self) -> None:
        """Load the anonymizer now, so that the first ticket doesn't wait for it."""
        self._core.scrubber.scrub("Ask Morgan Reyes to restart it.", Identity())

    def work_once(self) -> bool:
        """Do the next due job. False if there was none."""
        job = queue.claim(self._ledger, self._holder, self._lease_seconds)
        if job is None:
            return False
        # A hung job would renew its lease for ever. This ends the process even from within C.
        faulthandler.dump_traceback_later(_LONGEST_JOB_SECONDS, exit=True, file=sys.__stderr__ or 2)
        try:
            with Repeater("job lease", lambda: self._extend(job), self._lease_seconds / 4):
                self._fetch(job, job.reference) if job.reference else self._process(job)
        except Unavailable as outage:
            log.warning("Job %s waits: %s", job.pk, outage.detail)
            queue.postpone(self._ledger, job, outage.detail, outage.retry_after)
            # The next job would meet the same outage, and a backlog must not hammer a provider.
            time.sleep(REST_SECONDS)
        except ServiceError as error:
            log.warning("Job %s failed: %s", job.pk, error.detail)
            queue.retry_or_fail(self._ledger, job, error.detail)
        except Exception as error:
            log.exception("Job %s failed.", job.pk)
            queue.retry_or_fail(self._ledger, job, f"Processing failed ({type(error).__name__}).")
        finally:
            faulthandler.cancel_dump_traceback_later()
        return True

    def _extend(self, job: Job) -> None:
        queue.extend(self._ledger, job, self._lease_seconds)

    def _process(self, job: Job) -> None:
        stored = select(tickets.c.pk, tickets.c.trusted, ticket_bodies.c.body).join(ticket_bodies)
        with self._ledger.read() as db:
            row = db.execute(stored.where(tickets.c.pk == job.ticket_pk)).first()
        if row is None:
            return
        ticket = Ticket.model_validate_json(row.body)
        drafts = draft(ticket, self._core, self._extractor, trusted=row.trusted)
        with self._ledger.write() as db:
            if queue.finish(db, job):
                store_drafts(db, row.pk, drafts)

    def _fetch(self, job: Job, reference: str) -> None:
        ticket = fetch_ticket(self._core.settings.helpdesks, reference)
        with self._ledger.write() as db:
            is_wanted = queue.finish(db, job)
            if (
                is_wanted
                and ticket
                and not was_erased_since(db, ticket.customer.id, job.created_at)
            ):
                accept_ticket(db, ticket, live=True)
