"""How often the service finds a forum thread's marked solution, and publishes only real fixes."""

import argparse
import json
import zlib
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.data import Record, read_records
from benchmarks.service import running_service


def is_held_out(ticket_id: str) -> bool:
    """A third of the threads, which `training.fixes --hold-out` does not fit on."""
    return zlib.crc32(ticket_id.encode()) % 3 == 0


def measure(data: Path) -> dict[str, Any]:
    solved, unfinished = read_records(data, "forum/tickets"), read_records(data, "forum/unfinished")
    with running_service() as service:
        service.learn(solved + unfinished)
        found = {
            ticket["id"]: service.get(f"/v1/tickets/{ticket['id']}")["resolution"]
            for ticket in solved + unfinished
        }
    marks = read_records(data, "forum/solutions")
    return {
        part: _score(
            found,
            [mark for mark in marks if is_held_out(mark["ticket_id"]) == held_out],
            [ticket["id"] for ticket in unfinished if is_held_out(ticket["id"]) == held_out],
        )
        for part, held_out in (("held_out_third", True), ("other_threads", False))
    }


def _score(
    found: dict[str, Record | None], marks: list[Record], cut: list[str]
) -> dict[str, float]:
    def is_published(ticket_id: str) -> bool:
        resolution = found[ticket_id]
        return resolution is not None and resolution["status"] == "published"

    def is_right(mark: Record) -> bool:
        resolution = found[mark["ticket_id"]]
        return (
            resolution is not None and resolution["solution_message_ids"][0] == mark["message_id"]
        )

    contested = [mark for mark in marks if mark["agent_messages"] > 1]
    return {
        "threads": len(marks),
        "threads_with_several_replies": len(contested),
        "unfinished_threads": len(cut),
        "marked_solution_first": mean(map(is_right, contested)),
        "marked_solution_first_and_published": mean(
            is_right(mark) and is_published(mark["ticket_id"]) for mark in contested
        ),
        "solved_published": mean(is_published(mark["ticket_id"]) for mark in marks),
        "unfinished_published": mean(map(is_published, cut)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    print(json.dumps(measure(parser.parse_args().data), indent=2))
