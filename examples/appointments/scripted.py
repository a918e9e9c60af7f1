"""Two customers, and a model that follows a script, so that the team runs without an LLM.

The model takes every id from its prompt and calls only tools that it is offered. If pruning lost
a value, or routing picked the wrong agent, the booking fails.
"""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from openai import OpenAI

from benchmarks.service import running_service
from examples.appointments.chat import converse
from tests.support.fake_llm import Answer, FakeLlm

TEAM_FILE = Path(__file__).with_name("team.toml")

_TO_BOOKING = [
    "Robin Marsh, on 0161 496 0340.",
    "12 Alder Row, Northfield",
    "Yes, that's the one.",
    "Do you have anything in the afternoon?",
    "Tuesday afternoon, please.",
    "Great, thank you.",
]
CUSTOMERS = {
    "in-warranty": ["My washing machine won't drain. Its serial number is WM-48213.", *_TO_BOOKING],
    "out-of-warranty": [
        "The door of my washing machine is stuck. The label says WM-10577.",
        "That fee is fine.",
        *_TO_BOOKING,
    ],
}

# The model knows which agent it is by a phrase of that agent's instructions.
PRODUCT, CONTACT, ADDRESS, SLOT = "the serial number", "a phone number", "Ask where", "free slots"
_AGENTS = {PRODUCT: "product", CONTACT: "contact", ADDRESS: "address", SLOT: "slot"}

_IDS = {
    "serial_number": r"WM-\d+",
    "product_id": r"\bP-\d+",
    "contact_id": r"\bC-\d+",
    "address_id": r"\bA-\d+",
    "slot_id": r"S-TUE-14",
}


def play(body):
    """The model's answer to a request."""
    messages = body["messages"]
    offered = {tool["function"]["name"]: tool["function"] for tool in body.get("tools", [])}
    newest = max(at for at, message in enumerate(messages) if message["role"] == "user")
    said = messages[newest]["content"]
    steps = _steps(said)
    agent, step = steps[sum(message["role"] == "tool" for message in messages[newest:])]
    if not any(message["role"] == "system" and agent in message["content"] for message in messages):
        # Another agent's turn: go there directly if possible, or else to whoever can.
        direct = f"transfer_to_{_AGENTS[agent]}"
        return Answer(calls=[(direct if direct in offered else "transfer_to_supervisor", {})])
    if " " in step:
        return Answer(step)
    name, _, phone = said.rstrip(".").partition(", on ")
    arguments = {"name": name, "phone": phone, "query": said}
    # An id that it has used already comes before the other candidates in a result.
    prompt = json.dumps([message.get("tool_calls") for message in messages] + messages)
    needed = offered[step]["parameters"]["required"]
    values = {key: arguments.get(key) or re.search(_IDS[key], prompt)[0] for key in needed}
    return Answer(calls=[(step, values)])


def _steps(said):
    """After this line of the customer's: who acts, and the tool to call or the words to say."""
    look_up = [(PRODUCT, "find_product"), (PRODUCT, "check_warranty")]
    ask_contact = "Whom should the technician call, and on what number?"
    script = {
        "WM-48213": [*look_up, (CONTACT, f"The visit is under warranty. {ask_contact}")],
        "WM-10577": [
            *look_up,
            (PRODUCT, "The warranty has ended. Is a fee of 59 euros all right?"),
        ],
        "fee is fine": [(CONTACT, f"Thank you. {ask_contact}")],
        "Robin": [(CONTACT, "save_contact"), (ADDRESS, "Thanks. Where is the machine?")],
        "Alder Row": [(ADDRESS, "search_address"), (ADDRESS, "Is that 12 Alder Row, NF4 2QT?")],
        "the one": [
            (ADDRESS, "confirm_address"),
            (SLOT, "list_slots"),
            (SLOT, "We can come on Monday or Tuesday from 09:00. Would either suit you?"),
        ],
        "anything in": [(SLOT, "Yes, every weekday from 14:00 to 17:00. Which day is best?")],
        "Tuesday": [(SLOT, "book_visit"), (SLOT, "Booked for Tuesday at 14:00, as B-30981.")],
        "thank you": [(SLOT, "You're welcome. The technician will call before arriving.")],
    }
    return next(steps for phrase, steps in script.items() if phrase in said)


@contextmanager
def scripted_service(team_file):
    """A temporary service on this model: the service, a client of it, and the model."""
    with (
        FakeLlm(play) as llm,
        running_service(llm_url=f"{llm.url}/v1", extractor="local", team_file=team_file) as service,
    ):
        yield service, OpenAI(base_url=f"{service.url}/v1", api_key=service.admin_key), llm


def main():
    with scripted_service(TEAM_FILE) as (service, client, _):
        for customer, lines in CUSTOMERS.items():
            converse(client, customer, _echoed(lines))
            print(service.get(f"/v1/customers/{customer}/conversations"), end="\n\n")


def _echoed(lines):
    for line in lines:
        print(f"Customer: {line}")
        yield line


if __name__ == "__main__":
    main()
