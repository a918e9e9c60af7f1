"""The evaluation data: JSON Lines files in one folder."""

import json
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def read_records(data: Path, name: str) -> list[Record]:
    """The records of a set such as `forum/tickets`."""
    with (data / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]
