"""Fit the weights that rank resolutions, and those that keep them out of off-topic contexts.

python -m benchmarks --data FOLDER --work WORK --only load
python -m training.resolutions --data FOLDER --store WORK/loaded
"""

import argparse
import json
from pathlib import Path

from benchmarks.data import read_records
from memory_service.bootstrap import build_services
from memory_service.resolutions.weights import WEIGHTS_FILE
from memory_service.settings import Settings
from training.resolutions.ranking import cross_validate_rank, fit_rank, hit_rate, read_links
from training.resolutions.relevance import Sampler, fit_relevance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--store", type=Path, required=True, help="a data folder with the forum")
    arguments = parser.parse_args()
    with build_services(Settings(data_dir=arguments.store)) as services:
        links = read_links(services, read_records(arguments.data, "forum/questions"))
        samples = Sampler(services).samples(arguments.data)
    rank = fit_rank(links)
    print(f"hit@3, meaning alone: {hit_rate(links, dict.fromkeys(rank, 0.0) | {'meaning': 1}):.3f}")
    print(f"fitted: {hit_rate(links, rank):.3f}; cross-validated: {cross_validate_rank(links):.3f}")
    relevance, served = fit_relevance(samples)
    print(f"given a resolution, cross-validated: {json.dumps(served, indent=2)}")
    WEIGHTS_FILE.write_text(json.dumps({"rank": rank, "relevance": relevance}, indent=2) + "\n")


if __name__ == "__main__":
    main()
