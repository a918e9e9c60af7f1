"""Fit each model on what the ones below it make of threads that they have not seen."""

from collections.abc import Iterator, Sequence

from memory_service.encoder import Encoder
from training.fixes.acts import fit_gists, fit_openings, fit_sentences
from training.fixes.replies import Marked, fit_replies
from training.fixes.threads import ROLES, Thread
from workers.extraction.fixes.acts import Message
from workers.extraction.fixes.choice import replies_of
from workers.extraction.fixes.judge import Judge
from workers.extraction.fixes.reading import Weights, skim, with_gist

_FOLDS = 5


def folds(threads: Sequence[Thread]) -> Iterator[tuple[list[Thread], list[Thread]]]:
    """The threads to fit on, and those left out."""
    for fold in range(_FOLDS):
        rest = [thread for at, thread in enumerate(threads) if at % _FOLDS != fold]
        yield rest, list(threads[fold::_FOLDS])


def fit_models(threads: Sequence[Thread], encoder: Encoder, judge: Judge) -> dict[str, Weights]:
    def sentence_models(threads: Sequence[Thread]) -> dict[str, Weights]:
        return {role: fit_sentences(role, threads, encoder) for role in ROLES}

    def gist_models(threads: Sequence[Thread]) -> dict[str, Weights]:
        seen = {thread: read[thread] for thread in threads}
        return {
            f"{role}_gist": fit_gists(role, seen, of_sentences, encoder, judge) for role in ROLES
        }

    of_sentences = sentence_models(threads)
    read: dict[Thread, list[Message]] = {}
    for rest, left_out in folds(threads):
        models = sentence_models(rest)
        read |= {each: skim(each.transcript, models, encoder, judge) for each in left_out}
    marked: dict[Thread, Marked] = {}
    for rest, left_out in folds(threads):
        models = gist_models(rest)
        for thread in left_out:
            if mark := _mark(thread, [with_gist(message, models) for message in read[thread]]):
                marked[thread] = mark
    others = {"replies": fit_replies(marked), "openings": fit_openings(encoder)}
    return of_sentences | gist_models(threads) | others


def _mark(thread: Thread, messages: list[Message]) -> Marked | None:
    """None if the finder would see no reply, or not the marked one."""
    places = {messages[at].turn.id: at for at in replies_of(messages)}
    if thread.solution_id is None:
        return (messages, None) if places else None
    return (messages, places[thread.solution_id]) if thread.solution_id in places else None
