"""Four helpdesks that serve the same threads, each in its own API's shapes and pages."""

import hmac
import json
import re
import secrets
import time
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import UTC, datetime

from memory_service.helpdesks.settings import HelpdeskSettings
from tests.support.stand_in import Reply, StandIn

START = 1_770_000_000
PEOPLE = {"customer": "Noor Haddad", "copied": "Ivo Brandt", "agent": "Tess Okafor"}
NOT_FOUND = Reply({"error": "not found"}, 404)


@dataclass
class Thread:
    """`posts` are pairs of a writer (customer, copied, agent or note) and a text."""

    id: int
    posts: list = field(
        default_factory=lambda: [
            ("customer", "We run Node 18 and our label printer stops after ten pages."),
            ("note", "Between us: this account is two invoices behind."),
            ("copied", "I see the same on the second floor."),
            ("agent", "Set the spooler time-out to 120 seconds and restart the printer."),
            ("customer", "That fixed it, thanks."),
        ]
    )
    customer: int = 123
    finished: bool = True
    updated: int = START

    def numbered(self):
        """Each post's id, writer, author, text and time."""
        for position, (writer, text) in enumerate(self.posts):
            yield 5000 + position, writer, self.person(writer), text, START + 60 * position

    def person(self, writer):
        who = "agent" if writer == "note" else writer
        number = {"customer": self.customer, "copied": 77, "agent": 9}[who]
        return {"id": number, "name": PEOPLE[who], "email": f"{who}@harbor.example"}


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class FakeHelpdesk(StandIn):
    """`interrupt(request)` may return a reply to give in place of the usual one."""

    def __init__(self, *threads):
        super().__init__()
        self.threads = {thread.id: thread for thread in threads}
        self.token, self.secret = secrets.token_hex(12), secrets.token_hex(12)
        self.interrupt = lambda request: None

    @property
    def account(self):
        return {"url": self.url, "token": self.token, "webhook_secret": self.secret, **self.extra}

    @property
    def settings(self):
        return HelpdeskSettings.model_validate({self.vendor: self.account})

    @property
    def variables(self):
        prefix = f"SUPPORT_MEMORY_HELPDESKS__{self.vendor}__"
        return {(prefix + name).upper(): str(value) for name, value in self.account.items()}

    def answer(self, request):
        name, value = self.credentials()
        if request.headers.get(name) != value:
            return Reply({"error": "unauthorized"}, 401)
        if reply := self.interrupt(request):
            return reply
        if request.path == self.list_path:
            return Reply(self.listing(request))
        match = re.fullmatch(self.ticket_path, request.path)
        if not match or not (thread := self.threads.get(int(match[1]))):
            return NOT_FOUND
        return Reply(self.messages(thread, request.query) if match[2] else self.ticket(thread))

    def call(self, event, at=None):
        """The body and headers of a webhook call."""
        body = json.dumps(event).encode()
        return {"content": body, "headers": self.proof(body, int(at or time.time()))}

    def changed_since(self, seconds):
        threads = [thread for thread in self.threads.values() if thread.updated >= seconds]
        return sorted(threads, key=lambda thread: (thread.updated, thread.id))


def basic(login):
    return "Authorization", f"Basic {b64encode(login.encode()).decode()}"


class FakeZendesk(FakeHelpdesk):
    vendor = "zendesk"
    extra = property(lambda self: {"email": "admin@harbor.example"})
    list_path = "/api/v2/incremental/tickets/cursor.json"
    ticket_path = r"/api/v2/tickets/(\d+)(/comments)?\.json"

    def credentials(self):
        return basic(f"admin@harbor.example/token:{self.token}")

    def user(self, thread, writer):
        role = "agent" if writer in ("agent", "note") else "end-user"
        return {**thread.person(writer), "role": role, "active": True}

    def ticket(self, thread):
        ticket = {
            "id": thread.id,
            "status": "solved" if thread.finished else "open",
            "subject": "Printer stops",
            "tags": ["printing"],
            "requester_id": thread.customer,
            "assignee_id": 9,
            "organization_id": 4,
        }
        users, organizations = [self.user(thread, "customer")], [{"id": 4, "name": "Harbor"}]
        return {"ticket": ticket, "users": users, "organizations": organizations}

    def messages(self, thread, query):
        start = int(query.get("page[after]", 0))
        end = start + min(int(query["page[size]"]), 100)
        posts = list(thread.numbered())[start:end]
        comments = [
            {
                "id": number,
                "author_id": author["id"],
                "public": writer != "note",
                "body": text,
                "html_body": text,
                "created_at": iso(at),
                "metadata": {"system": {"location": "Tromsø, Norway"}},
            }
            for number, writer, author, text, at in posts
        ]
        return {
            "comments": comments,
            "users": [self.user(thread, post[1]) for post in posts if query["include"] == "users"],
            "meta": {"has_more": end < len(thread.posts), "after_cursor": str(end)},
            "links": {"next": f"{self.url}/not-to-be-followed"},
        }

    def listing(self, request):
        cursor = request.query.get("cursor") or f"{request.query['start_time']}:0"
        since, start = map(int, cursor.split(":"))
        threads = self.changed_since(since)
        return {
            "tickets": [self.ticket(thread)["ticket"] for thread in threads[start : start + 50]],
            "after_cursor": f"{since}:{start + 50}",
            "end_of_stream": start + 50 >= len(threads),
        }

    def proof(self, body, at):
        digest = hmac.digest(self.secret.encode(), iso(at).encode() + body, "sha256")
        return {
            "X-Zendesk-Webhook-Signature": b64encode(digest).decode(),
            "X-Zendesk-Webhook-Signature-Timestamp": iso(at),
        }

    def event(self, kind, subject, status="SOLVED"):
        detail = {"id": str(subject), "status": status}
        return {"type": f"zen:event-type:{kind}", "id": secrets.token_hex(8), "detail": detail}

    def closed(self, ticket):
        return self.event("ticket.status_changed", ticket)

    def redacted(self, ticket):
        return self.event("ticket.comment_redacted", ticket)


class FakeIntercom(FakeHelpdesk):
    vendor = "intercom"
    extra = property(lambda self: {})
    list_path = "/conversations/search"
    ticket_path = r"/conversations/(\d+)()"

    def credentials(self):
        return "Authorization", f"Bearer {self.token}"

    def ticket(self, thread):
        types = {"customer": "user", "copied": "lead", "agent": "admin", "note": "admin"}
        source, *parts = (
            {
                "id": str(number),
                "part_type": {"note": "note", "agent": "assignment"}.get(writer, "comment"),
                "body": text,
                "created_at": at,
                "author": {**author, "id": str(author["id"]), "type": types[writer]},
                "redacted": False,
            }
            for number, writer, author, text, at in thread.numbered()
        )
        return {
            "id": str(thread.id),
            "state": "closed" if thread.finished else "open",
            "title": None,
            "created_at": START,
            "source": {
                "subject": "Printer stops",
                "body": source["body"],
                "author": source["author"],
            },
            "contacts": {"contacts": [{"id": "77"}, {"id": str(thread.customer)}]},
            "company": {"name": "Harbor"},
            "tags": {"tags": [{"name": "printing"}]},
            "statistics": None,
            "conversation_parts": {"conversation_parts": parts},
        }

    def listing(self, request):
        search = json.loads(request.body)
        filters = {rule["field"]: rule["value"] for rule in search["query"]["value"]}
        threads = self.changed_since(filters["updated_at"] + 1)
        threads = [
            thread for thread in threads if thread.finished == (filters["state"] == "closed")
        ]
        start = int(search["pagination"].get("starting_after", 0))
        end = start + min(search["pagination"]["per_page"], 50)
        pages = {"next": {"starting_after": str(end)}} if end < len(threads) else {}
        return {"conversations": [{"id": str(t.id)} for t in threads[start:end]], "pages": pages}

    def proof(self, body, at):
        return {"X-Hub-Signature": f"sha1={hmac.digest(self.secret.encode(), body, 'sha1').hex()}"}

    def event(self, topic, **item):
        return {"id": f"notif_{secrets.token_hex(8)}", "topic": topic, "data": {"item": item}}

    def closed(self, ticket):
        return self.event("conversation.admin.closed", type="conversation", id=str(ticket))

    def redacted(self, ticket):
        return self.event("conversation_part.redacted", type="conversation", id=str(ticket))


class FakeFreshdesk(FakeHelpdesk):
    vendor = "freshdesk"
    extra = property(lambda self: {})
    list_path = "/api/v2/tickets"
    ticket_path = r"/api/v2/tickets/(\d+)(/conversations)?"

    def credentials(self):
        return basic(f"{self.token}:X")

    def ticket(self, thread):
        return {
            "id": thread.id,
            "status": 4 if thread.finished else 2,
            "subject": "Printer stops",
            "description": thread.posts[0][1],
            "source": 1,
            "spam": False,
            "tags": ["printing"],
            "created_at": iso(START),
            "updated_at": iso(thread.updated),
            "requester_id": thread.customer,
            "requester": thread.person("customer"),
            "company": {"name": "Harbor"},
            "stats": {"resolved_at": None},
        }

    def page(self, items, query):
        size = min(int(query.get("per_page", 30)), 100)
        return items[(int(query["page"]) - 1) * size :][:size]

    def messages(self, thread, query):
        return [
            {
                "id": number,
                "user_id": author["id"],
                "body": text,
                "incoming": writer in ("customer", "copied"),
                "private": writer == "note",
                "from_email": f"{author['name']} <{author['email']}>",
                "created_at": iso(at),
            }
            for number, writer, author, text, at in self.page(list(thread.numbered())[1:], query)
        ]

    def listing(self, request):
        since = datetime.fromisoformat(request.query["updated_since"]).timestamp()
        return [self.ticket(t) for t in self.page(self.changed_since(since), request.query)]

    def proof(self, body, at):
        return {"X-Webhook-Secret": self.secret}

    def closed(self, ticket):
        return {"ticket_id": str(ticket)}

    def redacted(self, ticket):
        return {"ticket_id": ticket, "action": "relearn"}


class FakeChatwoot(FakeHelpdesk):
    vendor = "chatwoot"
    extra = property(lambda self: {"account_id": 3})
    list_path = "/api/v1/accounts/3/conversations"
    ticket_path = r"/api/v1/accounts/3/conversations/(\d+)(/messages)?"

    def credentials(self):
        return "api_access_token", self.token

    def ticket(self, thread):
        sender = {**thread.person("customer"), "additional_attributes": {"company_name": "Harbor"}}
        return {
            "id": thread.id,
            "status": "resolved" if thread.finished else "open",
            "labels": ["printing"],
            "last_activity_at": thread.updated,
            "additional_attributes": {"mail_subject": "Printer stops"},
            "meta": {"sender": sender},
        }

    def messages(self, thread, query):
        written = [
            {
                "id": number,
                "message_type": int(writer in ("agent", "note")),
                "content": text,
                "content_attributes": {},
                "private": writer == "note",
                "created_at": at,
                "sender": author,
            }
            for number, writer, author, text, at in thread.numbered()
        ]
        extra = {"private": False, "created_at": START, "content": "Not a person's words"}
        greeting, activity = {"id": 1, "message_type": 3}, {"id": 10**6, "message_type": 2}
        messages = [greeting | extra, *written, activity | extra]
        before = int(query.get("before", 10**9))
        return {"payload": [message for message in messages if message["id"] < before][-20:]}

    def listing(self, request):
        threads = list(self.threads.values())[(int(request.query["page"]) - 1) * 25 :][:25]
        return {"data": {"payload": [self.ticket(thread) for thread in threads]}}

    def proof(self, body, at):
        digest = hmac.digest(self.secret.encode(), f"{at}.".encode() + body, "sha256")
        return {"X-Chatwoot-Signature": f"sha256={digest.hex()}", "X-Chatwoot-Timestamp": str(at)}

    def closed(self, ticket):
        return {"event": "conversation_status_changed", "id": ticket, "status": "resolved"}

    def redacted(self, ticket):
        message = {"id": 5002, "content_attributes": {"deleted": True}}
        return {"event": "message_updated", **message, "conversation": {"id": ticket}}


FAKES = [FakeZendesk, FakeIntercom, FakeFreshdesk, FakeChatwoot]
