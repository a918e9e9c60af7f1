from itertools import cycle


def ticket(id, customer_id, *texts, **fields):
    """A resolved ticket whose messages alternate between the customer and the agent."""
    messages = [
        {"id": f"m{number}", "role": role, "text": text}
        for number, (role, text) in enumerate(zip(cycle(["customer", "agent"]), texts))
    ]
    head = {"id": id, "customer": {"id": customer_id}, "outcome": "resolved"}
    return {**head, "messages": messages, **fields}
