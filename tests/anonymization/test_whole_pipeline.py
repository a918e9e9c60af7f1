"""Generated people are planted all over solved tickets, and none may reach what is published."""

import random

from faker import Faker
from sqlalchemy import select

from anonymization.spelling import fold
from benchmarks.privacy_sets import leaks
from memory_service.ledger.tables import resolutions
from memory_service.tickets.removal import delete_ticket
from tests.support.tickets import ticket

FAULTS = [
    ("Uploads fail with 413 Payload Too Large", "client_max_body_size"),
    ("Background jobs are killed with SIGKILL", "worker_max_memory_per_child"),
    ("The database refuses sessions with too many clients", "max_connections"),
    ("Nightly exports stop with a gateway timeout", "proxy_read_timeout"),
    ("The search index turns read-only when the disk fills", "flood_stage"),
    ("Large mails bounce with 552 message too big", "message_size_limit"),
]


def planted_ticket(number, fake, chance):
    fault, setting = FAULTS[number % len(FAULTS)]
    customer, agent, colleague = (f"{fake.first_name()} {fake.last_name()}" for _ in range(3))
    login, host, phone = fake.user_name(), f"db.{fake.domain_name()}", fake.phone_number()
    email, address, ip = fake.free_email(), fake.address(), fake.ipv4_public()
    password = fake.password(special_chars=False)
    spelled = chance.choice([str, fold, str.upper])
    problem = (
        f"Hi, this is {spelled(customer)}. {fault} on {host} ({ip}) since Monday. "
        f"My colleague {colleague} gets the same error. Call me on {phone} or write to {email}."
        f"\n\nRegards,\n{customer}\n{address}"
    )
    solution = (
        f"Hello {customer.split()[0]}, raise {setting} in `/home/{login}/app/site.ini` and "
        f"restart the service. Check with `psql postgres://{login}:{password}@{host}:5432/app` "
        f"and let {colleague} know.\n\nBest,\n{agent}"
    )
    body = ticket(
        f"planted-{number}", f"person-{number}", problem, solution, "That fixed it, thanks!"
    )
    body["customer"] |= {"name": customer, "email": email}
    body["messages"][1]["author"] = agent
    planted = [customer, agent, colleague, login, phone, ip, password, address]
    return body, [*planted, email.partition("@")[0], host.split(".")[1]]


def test_no_planted_identity_is_published(store):
    chance = random.Random(0)
    fakers = [Faker("en_US"), Faker("tr_TR")]
    Faker.seed(0)
    entries = select(resolutions.c.problem, resolutions.c.solution).filter_by(status="published")
    for number in range(12):
        body, planted = planted_ticket(number, fakers[number // 6], chance)
        store.learn(body)
        with store.ledger.read() as db:
            published = " ".join(text for entry in db.execute(entries) for text in entry)
        assert FAULTS[number % len(FAULTS)][1] in published
        assert [value for value in planted if leaks(value, published)] == [], published
        # A merged entry shows one wording only, so each ticket gets an empty store.
        delete_ticket(store.ledger, body["id"], "test")
        store.commit()
