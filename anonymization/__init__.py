"""Text in, safe text out. Importing this package loads no model and no heavy library."""

from anonymization.anonymizer import DEFAULT_NER_MODEL, Anonymizer
from anonymization.findings import Finding
from anonymization.gate import SafeText
from anonymization.identity import Identity
from anonymization.masking import mask_contacts, mask_secrets
from anonymization.rules import Rules

__all__ = [
    "DEFAULT_NER_MODEL",
    "Anonymizer",
    "Finding",
    "Identity",
    "Rules",
    "SafeText",
    "mask_contacts",
    "mask_secrets",
]
