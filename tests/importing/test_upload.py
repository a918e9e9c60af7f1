"""What the running service can't be made to do on cue: fail, stall and limit the rate."""

import contextlib

import httpx
import pytest

from memory_service.errors import ServiceError
from memory_service.importing import upload
from memory_service.importing.entries import Found, Rejected
from memory_service.importing.patience import Patience
from memory_service.tickets.schemas import Ticket
from tests.support.stand_in import Reply, StandIn

ACCEPTED = Reply({}, 202)


class Scripted(StandIn):
    def answer(self, request):
        return self.replies.pop(0)


@contextlib.contextmanager
def uploading(*replies, texts=("Hello",)):
    with Scripted() as server, httpx.Client(base_url=server.url) as http:
        server.replies, server.waits = list(replies), []
        sender = upload.Upload(http, Patience(print, server.waits.append), print)
        with contextlib.closing(sender):
            for number, text in enumerate(texts):
                messages = [{"role": "customer", "text": text}]
                ticket = Ticket(id=number, customer={"id": "c"}, messages=messages)
                sender.add(Found(f"line {number + 1}", ticket))
            sender.flush()
            yield sender, server


def test_a_busy_service_gets_the_same_batch_again():
    busy = (
        Reply({}, 429, {"Retry-After": "2"}),
        Reply(b"<html>", 502, {"Content-Type": "text/html"}),
    )
    with uploading(*busy, ACCEPTED) as (sender, server):
        assert (sender.stored, server.waits) == (1, [2, 3])
        assert len({request.body for request in server.requests}) == 1


@pytest.mark.parametrize("texts", [["x"] * 401, ["ğ" * 400_000] * 5], ids=["many", "large"])
def test_batches_are_bounded(texts):
    with uploading(*[ACCEPTED] * 3, texts=texts) as (sender, server):
        assert (sender.stored, len(server.requests)) == (len(texts), 3)


def test_a_refusal_that_names_no_ticket_stops_the_import():
    with (
        pytest.raises(ServiceError, match="401: No key"),
        uploading(Reply({"detail": "No key"}, 401)),
    ):
        pass


def test_waiting_tells_why_and_reports_a_failure_by_line():
    reports = [("queued", "The LLM is down."), ("done", None), ("failed", "It took too long.")]
    replies = (Reply({"status": status, "error": error}) for status, error in reports)
    reasons = []
    with uploading(ACCEPTED, *replies, texts=["a", "b"]) as (sender, _):
        assert list(sender.outcomes(reasons.append)) == [None, Rejected("line 2", reports[2][1])]
    assert reasons == ["The LLM is down."]
