"""The appliance maker's own systems, with made-up records. The caller runs these tools."""

import inspect
import json
from datetime import UTC, datetime, timedelta

PRODUCT_IDS = {"WM-48213": "P-7731", "WM-10577": "P-2064"}
EXPIRED = {"P-2064"}


def find_product(serial_number):
    """Look an appliance up by the serial number on its label."""
    if serial_number not in PRODUCT_IDS:
        return {"error": "No appliance has this serial number."}
    return {
        "product_id": PRODUCT_IDS[serial_number],
        "serial_number": serial_number,
        "model": "AquaLine 8400",
        "category": "washing machine",
        "description": "Front-loading washing machine with inverter motor and steam programme.",
        "specifications": {"load_kg": 8, "spin_rpm": 1400, "width_cm": 60, "weight_kg": 71},
        "open_recalls": [],
        "common_faults": [
            {"symptom": "The drum stays full of water at the end", "repair_minutes": 45},
            {"symptom": "The door stays locked after the programme", "repair_minutes": 30},
            {"symptom": "Loud rumbling during the spin cycle", "repair_minutes": 120},
        ],
    }


def check_warranty(product_id):
    """Check what the warranty of a product covers."""
    expired = product_id in EXPIRED
    return {
        "warranty_id": product_id.replace("P-", "W-"),
        "status": "expired" if expired else "active",
        "ends_on": f"{_day(-200 if expired else 400):%Y-%m-%d}",
        "call_out_fee": 59 if expired else 0,
        "currency": "EUR",
        "coverage": [
            {"item": "parts", "covered": not expired, "terms": "Original parts, for any fault in"
             " materials or manufacture."},
            {"item": "labour", "covered": not expired, "terms": "Work at the customer's home by"
             " one of our own technicians."},
            {"item": "transport", "covered": not expired, "terms": "Collection and return, if the"
             " repair needs the workshop."},
        ],
        "exclusions": [
            "Damage from limescale, frost or foreign objects left in the drum.",
            "Commercial use, and repairs tried by anyone we have not authorised.",
        ],
    }  # fmt: skip


def save_contact(name, phone):
    """Save whom the technician should call."""
    if sum(map(str.isdigit, phone)) < 7:
        return {"error": "The phone number is too short."}
    return {"contact_id": "C-5512", "name": name, "phone": phone, "next_agent": "address"}


def search_address(query):
    """Find the postal addresses that match what the customer wrote."""
    street = query.split(",")[0].strip()
    return {
        "matches": [
            {
                "address_id": f"A-{9040 + rank}",
                "line1": street,
                "line2": flat,
                "city": "Northfield",
                "postcode": "NF4 2QT",
                "location": {"latitude": 52.40812, "longitude": -1.96341},
                "match_score": score,
            }
            for rank, (flat, score) in enumerate([(None, 0.98), ("Flat 1", 0.81), ("Flat 2", 0.8)])
        ]
    }


def confirm_address(address_id):
    """Make this the address of the visit, once the customer has agreed to it."""
    return {
        "address_id": address_id,
        "serviceable": True,
        "depot": {"name": "Northfield South", "distance_km": 6.4},
        "access_notes": "Residents' parking on weekdays. The technician carries a permit.",
    }


def list_slots(address_id):
    """List the free visiting times for an address."""
    weekdays = [day for day in map(_day, range(1, 8)) if day.weekday() < 5]
    return {
        "address_id": address_id,
        "slots": [
            {
                "slot_id": f"S-{day:%a}-{hour:02}".upper(),
                "date": f"{day:%Y-%m-%d}",
                "from": f"{hour:02}:00",
                "until": f"{hour + 3}:00",
                "technicians_free": 1 + hour % 3,
            }
            for day in weekdays
            for hour in (9, 14)
        ],
    }


def book_visit(product_id, contact_id, address_id, slot_id):
    """Book the visit."""
    return {"booking_id": "B-30981", "slot_id": slot_id, "status": "confirmed"}


TOOLS = {
    tool.__name__: tool
    for tool in (
        find_product,
        check_warranty,
        save_contact,
        search_address,
        confirm_address,
        list_slots,
        book_visit,
    )
}


def definitions():
    """The tools as OpenAI's `tools`. Every parameter is a required string."""
    for name, tool in TOOLS.items():
        names = list(inspect.signature(tool).parameters)
        properties = {parameter: {"type": "string"} for parameter in names}
        parameters = {"type": "object", "properties": properties, "required": names}
        function = {"name": name, "description": tool.__doc__, "parameters": parameters}
        yield {"type": "function", "function": function}


def run(name, arguments):
    try:
        return json.dumps(TOOLS[name](**json.loads(arguments)))
    except KeyError, TypeError, ValueError:
        return json.dumps({"error": "There is no such tool, or its arguments are wrong."})


def _day(offset):
    return datetime.now(UTC) + timedelta(days=offset)
