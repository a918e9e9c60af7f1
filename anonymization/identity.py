"""What the ticket itself tells us about its people."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    """The customer's and the authors' names or handles, addresses, organizations and ids."""

    names: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    organizations: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
