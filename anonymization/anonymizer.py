"""Run the layers over a text and hand the result to the gate."""

import re
from pathlib import Path

from anonymization.findings import Finding
from anonymization.gate import SafeText, release
from anonymization.identity import Identity
from anonymization.patterns.contacts import CONTACTS
from anonymization.patterns.secrets import SECRETS
from anonymization.rules import Rules

DEFAULT_NER_MODEL = "dslim/distilbert-NER"
_NOBODY = Identity()
_NO_RULES = Rules()


class Anonymizer:
    """Cheap to build and safe to share between threads. Models load on first use."""

    def __init__(self, *, ner_model: str, cache_dir: Path) -> None:
        self._ner_model = ner_model
        self._cache_dir = cache_dir

    def prepare(self) -> None:
        """Fetch and export the model if it isn't cached, without loading it."""
        from anonymization.onnx_models import exported

        exported(self._ner_model, "tagging", self._cache_dir)

    def scrub(self, text: str, identity: Identity = _NOBODY, rules: Rules = _NO_RULES) -> SafeText:
        findings = [found for shape in SECRETS + CONTACTS for found in shape.find(text)]
        known = {
            "PERSON": [part for name in identity.names for part in name.split()],
            "ORGANIZATION": identity.organizations,
            "ID": identity.ids,
            "REDACTED": rules.remove_terms,
        }
        for kind, terms in known.items():
            for term in terms:
                if len(term) > 2:
                    matches = re.finditer(rf"(?i)(?<![\w<]){re.escape(term)}\b", text)
                    findings += [Finding(kind, *match.span()) for match in matches]
        return release(text, findings)
