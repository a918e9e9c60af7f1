"""Masking that needs no model, for the customer's own memory and for hosted LLMs."""

from anonymization.findings import replace
from anonymization.patterns.contacts import CONTACTS
from anonymization.patterns.secrets import SECRETS


def mask_secrets(text: str) -> str:
    """Mask keys, tokens, passwords and card numbers."""
    return replace(text, (found for shape in SECRETS for found in shape.find(text)))


def mask_contacts(text: str) -> str:
    """Mask secrets, e-mail and street addresses, phones, IBANs and national ids."""
    return replace(text, (found for shape in SECRETS + CONTACTS for found in shape.find(text)))
