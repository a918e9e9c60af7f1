"""Measure leaks and damage through POST /v1/anonymize, beside stock Presidio if it can run."""

import argparse
import importlib.util
import json
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.data import Record
from benchmarks.privacy_sets import SETS, Case, fitting_part, leaks, read_set
from benchmarks.service import running_service

Scrub = Callable[[str], str]


def measure(data: Path) -> Record:
    with running_service() as service:
        return compare(data, service.http)


def compare(data: Path, http: httpx.Client) -> Record:
    def ours(text: str) -> str:
        return str(
            http.post("/v1/anonymize", json={"text": text}).raise_for_status().json()["text"]
        )

    systems = {"support-memory": ours}
    if importlib.util.find_spec("en_core_web_lg"):
        systems["stock Presidio"] = stock_presidio()
    return {
        system: {name: score(read_set(data, name), scrub) for name in SETS}
        for system, scrub in systems.items()
    }


def stock_presidio() -> Scrub:
    # Its e-mail recognizer would download a suffix list; this makes it use the bundled one.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    from presidio_analyzer import AnalyzerEngine
    from presidio_anonymizer import AnonymizerEngine

    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()
    return lambda text: anonymizer.anonymize(text, analyzer.analyze(text, "en")).text


def score(cases: list[Case], scrub: Scrub) -> Record:
    """Shares of identifiers leaked and terms damaged: in all, by type, and in the held-back part.

    "In place" forgives a word that the text also has outside the identifier, such as "and".
    """
    faults: dict[str, list[bool]] = defaultdict(list)
    fitted = len(fitting_part(cases))
    for number, case in enumerate(cases):
        scrubbed = scrub(case.text)
        parts = ["", ", held back"] if number >= fitted else [""]
        for kind, value in case.remove:
            for part in (*parts, f", {kind}"):
                faults[f"leaked{part}"].append(leaks(value, scrubbed))
            faults["leaked, in place"].append(leaks(value, scrubbed, case.rest))
        for term in case.keep:
            for part in parts:
                faults[f"damaged{part}"].append(term not in scrubbed)
    return {
        name: {"share": round(sum(found) / len(found), 4), "of": len(found)}
        for name, found in sorted(faults.items())
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--url", help="a running service; without it, one is started")
    parser.add_argument("--key", help="its API key")
    options = parser.parse_args()
    if options.url:
        headers = {"Authorization": f"Bearer {options.key}"}
        with httpx.Client(base_url=options.url, headers=headers, timeout=300) as client:
            figures = compare(options.data, client)
    else:
        figures = measure(options.data)
    print(json.dumps(figures, indent=2))
