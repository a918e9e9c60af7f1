"""The only source of text that may be shown to every customer."""

from dataclasses import InitVar, dataclass

from anonymization.findings import Finding, merge, replace

__all__ = ["Finding", "SafeText", "release"]

_SEAL = object()


@dataclass(frozen=True)
class SafeText:
    """Scrubbed text. With any `hold_reasons`, an admin must read it before it is published."""

    text: str
    findings: tuple[Finding, ...]
    hold_reasons: tuple[str, ...]
    doubtful: tuple[str, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("Only Anonymizer.scrub makes a SafeText")


def release(text: str, findings: list[Finding]) -> SafeText:
    return SafeText(replace(text, findings), tuple(merge(findings)), (), (), _SEAL)
