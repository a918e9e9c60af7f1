"""How commands find the service that runs on a data folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_FILE = "service.json"


class Address(NamedTuple):
    url: str
    key: str
    """An admin key that dies with the process. Whoever can read it can read the ledger too."""


@contextmanager
def published(address: Address, data_dir: Path) -> Iterator[None]:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data_dir / _FILE
    pending = path.with_suffix(".new")
    pending.touch(0o600)
    pending.write_text(json.dumps(address._asdict()), "utf-8")
    pending.replace(path)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def last_address(data_dir: Path) -> Address | None:
    """Where a service was last started. A killed one leaves its address behind."""
    try:
        return Address(**json.loads((data_dir / _FILE).read_bytes()))
    except FileNotFoundError:
        return None
