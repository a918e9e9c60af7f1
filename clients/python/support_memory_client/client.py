"""Every call, defined once for both clients."""

from collections.abc import Mapping, Sequence
from typing import Any

from support_memory_client import types as t
from support_memory_client.exchange import Call, path
from support_memory_client.sending import AsyncSender, SyncSender, sent

_Json = Mapping[str, Any]


class _Calls:
    @sent
    def context(
        self,
        customer_id: t.Id,
        message: str,
        *,
        max_tokens: int | None = None,
        recent: Sequence[str | _Json] | None = None,
        tags: Sequence[str] | None = None,
        explain: bool = False,
    ) -> Call[t.Context]:
        """What an agent should know before it answers this message, with sources."""
        body = {
            "customer_id": customer_id,
            "message": message,
            "max_tokens": max_tokens,
            "recent": recent,
            "tags": tags,
            "explain": explain,
        }
        return Call("POST", "/v1/context", body)

    @sent
    def submit_ticket(self, ticket: t.Ticket) -> Call[t.Receipt]:
        """Hand over a finished ticket. Sending its id again replaces it."""
        return Call("POST", "/v1/tickets", ticket)

    @sent
    def submit_and_wait(self, ticket: t.Ticket) -> Call[t.TicketReport]:
        """Hand over a ticket, and wait up to two minutes for it to end. Check its `status`."""
        return Call("POST", "/v1/tickets?wait=true", ticket, slow=True)

    @sent
    def submit_batch(self, tickets: Sequence[t.Ticket]) -> Call[list[t.Receipt]]:
        """Backfill up to 1,000 tickets. All are stored or, on any error, none."""
        return Call("POST", "/v1/tickets/batch", {"tickets": tickets}, member="tickets", slow=True)

    @sent
    def ticket(self, ticket_id: t.Id) -> Call[t.TicketReport]:
        """A ticket's status, and what was learned from it."""
        return Call("GET", path("/v1/tickets/{}", ticket_id))

    @sent
    def retry_ticket(self, ticket_id: t.Id) -> Call[t.Receipt]:
        """Queue a failed ticket again."""
        return Call("POST", path("/v1/tickets/{}/retry", ticket_id), repeatable=False)

    @sent
    def delete_ticket(self, ticket_id: t.Id) -> Call[t.Deleted]:
        """Remove a ticket and what came from it."""
        return Call("DELETE", path("/v1/tickets/{}", ticket_id), repeatable=False, slow=True)

    @sent
    def stats(self) -> Call[t.Stats]:
        """How many tickets are in each status."""
        return Call("GET", "/v1/stats")

    @sent
    def facts(self, customer_id: t.Id, *, history: bool = False) -> Call[list[t.Fact]]:
        """A customer's current facts. `history` adds those that no longer hold."""
        query = "?history=true" if history else ""
        return Call("GET", path("/v1/customers/{}", customer_id) + query, member="facts")

    @sent
    def add_fact(self, customer_id: t.Id, text: str) -> Call[t.Fact]:
        """Remember one fact. Adding the same text again changes nothing."""
        return Call("POST", path("/v1/customers/{}/facts", customer_id), {"text": text})

    @sent
    def correct_fact(self, customer_id: t.Id, fact_id: str, text: str) -> Call[t.Fact]:
        """Replace a current fact's text."""
        fact = path("/v1/customers/{}/facts/{}", customer_id, fact_id)
        return Call("PUT", fact, {"text": text}, repeatable=False)

    @sent
    def delete_fact(self, customer_id: t.Id, fact_id: str) -> Call[t.Deleted]:
        """Delete a fact. Only a newer ticket that states it again brings it back."""
        fact = path("/v1/customers/{}/facts/{}", customer_id, fact_id)
        return Call("DELETE", fact, repeatable=False)

    @sent
    def search(
        self, customer_id: t.Id, query: str, *, limit: int | None = None
    ) -> Call[list[t.SearchResult]]:
        """Search one customer's facts and past messages, best first."""
        body = {"query": query, "limit": limit}
        return Call("POST", path("/v1/customers/{}/search", customer_id), body, member="results")

    @sent
    def export_customer(self, customer_id: t.Id) -> Call[dict[str, Any]]:
        """Everything stored on a customer."""
        return Call("GET", path("/v1/customers/{}/export", customer_id), slow=True)

    @sent
    def erase_customer(self, customer_id: t.Id) -> Call[t.Deleted]:
        """Erase a customer, and what the global store had from them alone."""
        return Call("DELETE", path("/v1/customers/{}", customer_id), slow=True)

    @sent
    def search_resolutions(
        self, query: str, *, limit: int | None = None, tags: Sequence[str] | None = None
    ) -> Call[list[t.ResolutionResult]]:
        """Published fixes, best first."""
        body = {"query": query, "limit": limit, "tags": tags}
        return Call("POST", "/v1/resolutions/search", body, member="results")

    @sent
    def give_feedback(
        self, resolution_id: str, customer_id: t.Id, *, helped: bool
    ) -> Call[t.FeedbackReceipt]:
        """Say whether a fix helped. A customer has one voice on each fix, and may change it."""
        body = {"customer_id": customer_id, "helped": helped}
        return Call("POST", path("/v1/resolutions/{}/feedback", resolution_id), body)

    @sent
    def anonymize(self, text: str, *, customer: t.Person | None = None) -> Call[t.Anonymized]:
        """Scrub a text as a resolution would be. Nothing is stored."""
        return Call("POST", "/v1/anonymize", {"text": text, "customer": customer}, slow=True)

    @sent
    def window(
        self, messages: Sequence[_Json], *, tools: Mapping[str, _Json] | None = None
    ) -> Call[t.WindowAnswer]:
        """Prune spent tool results from OpenAI chat messages, under a policy for each tool."""
        return Call("POST", "/v1/window", {"messages": messages, "tools": tools})

    @sent
    def conversations(self, customer_id: t.Id) -> Call[list[t.Conversation]]:
        """A customer's conversation records, newest first."""
        records = path("/v1/customers/{}/conversations", customer_id)
        return Call("GET", records, member="conversations")

    @sent
    def report_outcome(
        self,
        conversation_id: str,
        customer_id: t.Id,
        *,
        outcome: t.Outcome | None = None,
        rating: int | None = None,
    ) -> Call[t.Conversation]:
        """Report how a conversation ended. What is left out keeps its value."""
        body = {"customer_id": customer_id, "outcome": outcome, "rating": rating}
        return Call("POST", path("/v1/conversations/{}/outcome", conversation_id), body)


class Client(_Calls, SyncSender):
    """The blocking client. Threads can share one."""


class AsyncClient(_Calls, AsyncSender):
    """The same calls, to await."""
