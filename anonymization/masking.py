"""Masking that needs no model, for the customer's own memory and for hosted LLMs.

The patterns are imported on first use, which keeps importing the package quick.
"""

from anonymization.findings import Finder, find_all, replace


def mask_secrets(text: str) -> str:
    """Mask keys, tokens, passwords and card numbers."""
    from anonymization.patterns.secrets import SECRETS

    return _mask(text, SECRETS)


def mask_contacts(text: str) -> str:
    """Mask secrets, e-mail and street addresses, phones, IBANs and national ids."""
    from anonymization.patterns.contacts import CONTACTS

    return _mask(mask_secrets(text), CONTACTS)


def _mask(text: str, finders: tuple[Finder, ...]) -> str:
    from anonymization.draft import Draft

    draft = Draft(text)
    draft.mask(find_all(finders, draft.text))
    return replace(text, draft.findings)
