"""Run the benchmarks and write their figures to a JSON file."""

import argparse
import importlib
import json
import os
import platform
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks import forum, locomo, scale, speed
from benchmarks.data import Record
from benchmarks.hindsight import Hindsight
from benchmarks.run import Run


def _on_data(module: str) -> Callable[[Run], Record]:
    """A part that needs only the data. It is imported late, since it may load models."""
    return lambda run: importlib.import_module(f"benchmarks.{module}").measure(run.data)


PARTS: dict[str, Callable[[Run], Record]] = {
    "load": Run.load,
    "locomo": locomo.measure,
    "forum": forum.measure,
    "speed": speed.measure,
    "start": speed.measure_start,
    "backfill": speed.measure_backfill,
    "scale": scale.measure,
    "extraction": _on_data("extraction"),
    "privacy": _on_data("privacy"),
    "conversations": _on_data("conversations"),
    "interfaces": _on_data("interfaces"),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="FOLDER", help="the evaluation data")
    add("--only", nargs="+", choices=PARTS, metavar="NAME", help=f"of: {', '.join(PARTS)}")
    add("--hindsight", metavar="URL", help="a running Hindsight with the lean settings")
    add("--hindsight-default", metavar="URL", help="one with the default settings")
    add("--work", type=Path, metavar="FOLDER", help="keep the loaded stores here for the next run")
    add(
        "--out",
        type=Path,
        default=Path(__file__).with_name("results.json"),
        metavar="FILE",
        help="the figures; those of parts that are not run are kept",
    )
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"--data: {arguments.data} is not a folder")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    results = json.loads(arguments.out.read_text("utf-8")) if arguments.out.exists() else {}
    results["machine"] = {
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "architecture": platform.machine(),
        "python": platform.python_version(),
    }
    with tempfile.TemporaryDirectory() as temporary:
        run = Run(
            arguments.data,
            arguments.work or Path(temporary),
            lean=arguments.hindsight and Hindsight.lean(arguments.hindsight),
            default=arguments.hindsight_default and Hindsight.default(arguments.hindsight_default),
        )
        run.work.mkdir(parents=True, exist_ok=True)
        for name in arguments.only or PARTS:
            figures = json.dumps(PARTS[name](run))
            results[name] = json.loads(figures, parse_float=lambda text: round(float(text), 4))
            print(json.dumps({name: results[name]}, indent=2), flush=True)
            arguments.out.write_text(json.dumps(results, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
