"""How often the service finds a forum thread's marked solution, and publishes only real fixes."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.data import read_records
from benchmarks.service import running_service


class Outcome(NamedTuple):
    """What came of a thread."""

    marked_id: str | None
    """None in a thread that has no solution."""
    replies: int
    found_id: str | None
    is_published: bool


def score(outcomes: Sequence[Outcome]) -> dict[str, float]:
    solved = [each for each in outcomes if each.marked_id]
    unfinished = [each for each in outcomes if not each.marked_id]
    contested = [each for each in solved if each.replies > 1]
    return {
        "threads": len(solved),
        "threads_with_several_replies": len(contested),
        "unfinished_threads": len(unfinished),
        "marked_solution_first": mean(each.found_id == each.marked_id for each in contested),
        "marked_solution_first_and_published": mean(
            each.found_id == each.marked_id and each.is_published for each in contested
        ),
        "solved_published": mean(each.is_published for each in solved),
        "unfinished_published": mean(each.is_published for each in unfinished),
    }


def measure(data: Path) -> dict[str, float]:
    threads = read_records(data, "forum/tickets") + read_records(data, "forum/unfinished")
    marked = {row["ticket_id"]: row["message_id"] for row in read_records(data, "forum/solutions")}
    with running_service() as service:
        service.learn(threads)
        entries = [service.get(f"/v1/tickets/{thread['id']}")["resolution"] for thread in threads]
    return score(
        [
            Outcome(
                marked.get(thread["id"]),
                sum(message["role"] == "agent" for message in thread["messages"]),
                entry and entry["solution_message_ids"][0],
                bool(entry) and entry["status"] == "published",
            )
            for thread, entry in zip(threads, entries, strict=True)
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    print(json.dumps(measure(parser.parse_args().data), indent=2))
