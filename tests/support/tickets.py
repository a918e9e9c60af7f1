from itertools import cycle


def ticket(id, customer_id, *texts, **fields):
    """A resolved ticket whose messages alternate between the customer and the agent."""
    messages = [
        {"id": f"m{number}", "role": role, "text": text}
        for number, (role, text) in enumerate(zip(cycle(["customer", "agent"]), texts))
    ]
    head = {"id": id, "customer": {"id": customer_id}, "outcome": "resolved"}
    return {**head, "messages": messages, **fields}


WEBHOOK_PROBLEM = "Webhook signature verification fails on large events with PayloadTooLargeError."
WEBHOOK_FIX = "Express cuts the body off. Configure express.json({ limit: '10mb' }) and restart."
CONFIRMED = "That fixed it, thanks!"


def solved(id, customer_id, problem=WEBHOOK_PROBLEM, fix=WEBHOOK_FIX, **fields):
    """A ticket whose fix the customer confirmed."""
    return ticket(id, customer_id, problem, fix, CONFIRMED, **fields)


def stating(id, customer_id, statement, day):
    """A ticket in which the customer only says something about themselves."""
    return ticket(id, customer_id, statement, "Noted.", closed_at=f"{day}T12:00:00Z")
