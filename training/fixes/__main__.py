"""Fit the models that find a ticket's fix, and write their weights into the package."""

import argparse
from pathlib import Path

import numpy as np

from memory_service.encoder import Encoder
from memory_service.settings import Settings
from training.fixes.acts import fit_acts, fit_instructions
from training.fixes.forum import Thread, read_threads
from training.fixes.replies import Marked, fit_replies
from workers.extraction.extractor import FITTED_ENCODER
from workers.extraction.fixes.acts import WEIGHTS, Weights
from workers.extraction.fixes.choice import replies_of
from workers.extraction.fixes.finder import read_conversation


def main(data: Path, *, hold_out: bool) -> None:
    encoder = Encoder(FITTED_ENCODER, Settings().cache_dir)
    threads = read_threads(data, hold_out=hold_out)
    for role in ("customer", "agent"):
        _save(role, fit_acts(role, threads, encoder))
    _save("instructions", fit_instructions(threads, encoder))
    # Reading a conversation loads the sentence models that were just saved.
    marked = [_mark(thread, encoder) for thread in threads]
    _save("replies", fit_replies([thread for thread in marked if thread]))


def _mark(thread: Thread, encoder: Encoder) -> Marked | None:
    """None if the finder would see no reply, or not the marked one."""
    messages = read_conversation(thread.transcript, encoder)
    places = {messages[at].turn.id: at for at in replies_of(messages)}
    if thread.solution_id is None:
        return (messages, None) if places else None
    return (messages, places[thread.solution_id]) if thread.solution_id in places else None


def _save(name: str, weights: Weights) -> None:
    halved = {key: values.astype(np.float16) for key, values in weights.items()}
    np.savez_compressed(WEIGHTS / name, allow_pickle=False, **halved)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--hold-out", action="store_true", help="leave out a third, to measure on")
    options = parser.parse_args()
    main(options.data, hold_out=options.hold_out)
