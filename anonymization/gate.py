"""The only source of text that may be shown to every customer. It fails closed."""

import logging
from collections.abc import Callable
from dataclasses import InitVar, dataclass
from typing import TYPE_CHECKING

from anonymization.findings import Finding

if TYPE_CHECKING:
    from anonymization.layers import Scrubbing

MOST_CHARACTERS = 100_000

_SEAL = object()
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SafeText:
    """Scrubbed text. With any `hold_reasons`, an admin must read it before it is published.

    The reasons quote nothing from the text. `doubtful` lists the words that caused a hold.
    `failed` means that the layers didn't finish, so the whole text is masked.
    """

    text: str
    findings: tuple[Finding, ...]
    hold_reasons: tuple[str, ...]
    doubtful: tuple[str, ...]
    failed: bool
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("Only Anonymizer.scrub makes a SafeText")


def admit(text: str, start_scrubbing: Callable[[], Scrubbing]) -> SafeText:
    """Scrub the text, or withhold all of it if any layer fails."""
    if len(text) > MOST_CHARACTERS:
        return _withheld(text, f"The text is longer than {MOST_CHARACTERS:,} characters.")
    try:
        scrubbed, findings, doubtful = start_scrubbing().run(text)
    except TimeoutError:
        return _withheld(text, "Anonymization ran out of time.")
    except Exception as error:
        # The error's message may quote the text, so only its class is told.
        cause = type(error).__name__
        _log.error("Anonymization failed with %s", cause)
        return _withheld(text, f"Anonymization failed with {cause}.")
    reasons = ("A command holds an unknown word that may identify someone.",) if doubtful else ()
    return SafeText(scrubbed, findings, reasons, doubtful, failed=False, seal=_SEAL)


def _withheld(text: str, reason: str) -> SafeText:
    everything = (Finding("REDACTED", 0, len(text)),)
    return SafeText("<REDACTED>", everything, (reason,), (), failed=True, seal=_SEAL)
