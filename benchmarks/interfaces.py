"""Every interface on a small store and a large one, as ratios to a raw HTTP context call."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.data import Record, read_records
from benchmarks.service import running_service
from benchmarks.synthetic import grow
from benchmarks.tour import CONTEXT, Tour
from tests.support.fake_llm import FakeLlm

_SIZES = {"small": 2_000, "large": 200_000}
_MEMORIES_A_RESOLUTION = 10
_SEED_TICKETS = 150
_ROUNDS = 5


def measure(data: Path) -> Record:
    threads = read_records(data, "forum/tickets")[:_SEED_TICKETS]
    ids = sorted({thread["customer"]["id"] for thread in threads})
    figures: Record = {}
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        with running_service(work / "seed") as service:
            service.learn(threads)
        for name, memories in _SIZES.items():
            grow(work / "seed", work / name, ids, memories, memories // _MEMORIES_A_RESOLUTION)
            figures[name] = measure_store(work / name)
    return figures


def measure_store(folder: Path, rounds: int = _ROUNDS) -> Record:
    """This writes to the store. The LLM is a local stand-in that answers at once."""
    with (
        FakeLlm() as llm,
        running_service(folder, llm_url=f"{llm.url}/v1", extractor="local") as service,
    ):
        tour = Tour(service)
        # The first round loads the models and the MCP SDK.
        tour.run()
        tour.seconds.clear()
        for _ in range(rounds):
            tour.run()
        paths = service.get("/openapi.json")["paths"]
    medians = {name: median(seconds) for name, seconds in tour.seconds.items()}
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    slowest_first = sorted(medians, key=medians.__getitem__, reverse=True)
    return {
        "context_ms": medians[CONTEXT] * 1000,
        "ratios": {name: medians[name] / medians[CONTEXT] for name in slowest_first},
        "untimed": sorted(routes - medians.keys()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every interface on a copy of a data folder.")
    parser.add_argument("folder", type=Path, help="a data folder that no service is using")
    parser.add_argument("--rounds", type=int, default=_ROUNDS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        copy = shutil.copytree(arguments.folder, Path(temporary) / "data")
        print(json.dumps(measure_store(copy, arguments.rounds), indent=2))


if __name__ == "__main__":
    main()
