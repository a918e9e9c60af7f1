"""Fit the models that find a ticket's fix, and write their weights into the package."""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.extraction import Outcome, score
from memory_service.encoder import Encoder
from memory_service.settings import Settings
from training.fixes.acts import fit_instructions
from training.fixes.stack import fit_models, folds
from training.fixes.threads import Thread, forum_threads, invented_threads
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.fixes import FixFinder, Judge, review_fix
from workers.extraction.fixes.reading import WEIGHTS


def write_weights(threads: list[Thread], encoder: Encoder, judge: Judge) -> None:
    models = fit_models(threads, encoder, judge)
    models["instructions"] = fit_instructions(threads, encoder)
    for name, weights in models.items():
        halved = {key: values.astype(np.float16) for key, values in weights.items()}
        np.savez_compressed(WEIGHTS / name, allow_pickle=False, **halved)


def cross_validate(threads: list[Thread], encoder: Encoder, judge: Judge) -> dict[Thread, Outcome]:
    """What comes of each thread when every model is fitted without its fold."""
    outcomes = {}
    for rest, left_out in folds(threads):
        finder = FixFinder(encoder, judge, fit_models(rest, encoder, judge))
        outcomes |= {thread: outcome(thread, finder, encoder) for thread in left_out}
    return outcomes


def outcome(thread: Thread, finder: FixFinder, encoder: Encoder) -> Outcome:
    found = finder.find(thread.transcript)
    fix = found and review_fix(found, thread.transcript, encoder)
    return Outcome(
        thread.solution_id,
        sum(turn.role == "agent" for turn in thread.transcript.turns),
        fix.message_ids[0] if fix else None,
        fix is not None and not fix.hold_reasons,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--measure", action="store_true", help="cross-validate, and write nothing")
    options = parser.parse_args()
    encoder = Encoder(FITTED_ENCODER, Settings().cache_dir)
    encoder.document = cache(encoder.document)  # type: ignore[method-assign]
    judge = Judge(Settings().cache_dir)
    judge.odds = cache(judge.odds)  # type: ignore[method-assign]
    sets = {"forum": list(forum_threads(options.data)), "invented": list(invented_threads())}
    threads = [thread for own in sets.values() for thread in own]
    if options.measure:
        outcomes = cross_validate(threads, encoder, judge)
        scores = {name: score([outcomes[thread] for thread in own]) for name, own in sets.items()}
        print(json.dumps(scores, indent=2))
    else:
        write_weights(threads, encoder, judge)


if __name__ == "__main__":
    main()
