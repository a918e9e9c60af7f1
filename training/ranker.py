"""Fit the weights that rank a customer's passages, and those that keep off-topic tickets out.

    python -m training.ranker --data FOLDER --work WORK

Each LoCoMo conversation is scored by weights that were fitted on the others. The weights that
are written come from all of them.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.utils.rnn import pad_sequence

from benchmarks.locomo import evidence_recall, is_half_shown
from memory_service.bootstrap import Services, build_services
from memory_service.recall.candidates import Said, find_candidates
from memory_service.recall.query import parse_query
from memory_service.recall.ranker import SET_WEIGHTS, WEIGHTS_FILE, Ranker, topic_signals, wordiness
from memory_service.recall.schemas import ContextRequest
from memory_service.recall.signals import PLACES, WORD_SIGNALS, Evidence, gather_evidence
from memory_service.settings import Settings
from training.ranker_data import Case, load, read_cases

Weights = dict[str, Any]

DECAY = 0.001
TOP = 10


@dataclass(frozen=True)
class Example:
    case: Case
    said: list[Said]
    evidence: Evidence

    @property
    def wanted(self) -> list[float]:
        """Each passage's share of the question's evidence."""
        ids = self.case.messages
        return [(passage.message_id in ids) / len(ids) for passage in self.said]


def examine(services: Services, case: Case) -> Example:
    question = services.recall.read(parse_query(case.question, services.encoder))
    with services.ledger.read() as db:
        found = find_candidates(db, services.index.customers, case.customer_id, question)
    assert found
    return Example(case, found.said, gather_evidence(question, found))


def fit_ranking(examples: list[Example]) -> Weights:
    """Maximize the evidence's share under the softmax that `Ranker.rank` takes."""
    names = sorted({name for each in examples for name in each.evidence.passages} - {*SET_WEIGHTS})
    most_words = max(len(each.evidence.words) for each in examples)

    def stack(arrays: list[Any], padding: float = 0) -> torch.Tensor:
        tensors = [torch.tensor(np.array(array), dtype=torch.float32) for array in arrays]
        return pad_sequence(tensors, batch_first=True, padding_value=padding)

    def widen(matches: Any) -> Any:
        padding = ((0, 0), (0, 0), (0, most_words - matches.shape[2]))
        return np.pad(matches, padding).transpose(1, 0, 2)

    def columns(each: Example) -> Any:
        absent = np.zeros(len(each.said))
        return np.column_stack([each.evidence.passages.get(name, absent) for name in names])

    signals = stack([columns(each) for each in examples])
    matches = stack([widen(each.evidence.matches) for each in examples])
    words = stack([each.evidence.words for each in examples])
    no_word = stack([np.zeros(len(each.evidence.words)) for each in examples], -99)
    no_passage = stack([np.zeros(len(each.said)) for each in examples], -99)
    wordy = stack([[1, wordiness(each.evidence)] for each in examples])
    wanted = stack([each.wanted for each in examples])

    shapes = [(len(names),), (len(WORD_SIGNALS),), (len(PLACES), 2)]
    free = [torch.zeros(shape, requires_grad=True) for shape in shapes]
    # Cosines vary a quarter as much as the other signals, and would be held back more.
    scales = (1, 1, 4)
    optimizer = torch.optim.LBFGS(free, max_iter=80, line_search_fn="strong_wolfe")

    def loss() -> Any:
        optimizer.zero_grad()
        by_signal, by_word, by_place = (w * scale for w, scale in zip(free, scales, strict=True))
        word_shares = torch.softmax(words @ by_word + no_word, dim=1)
        matched = (matches.flatten(1, 2) @ word_shares[:, :, None]).view(matches.shape[:3])
        scores = signals @ by_signal + (matched @ (wordy @ by_place.T)[:, :, None])[:, :, 0]
        missed = -(wanted * torch.log_softmax(scores + no_passage, dim=1)).sum(dim=1).mean()
        total = missed + DECAY * sum((weights**2).sum() for weights in free)
        total.backward()
        return total

    optimizer.step(loss)
    groups = {"passages": names, "words": WORD_SIGNALS, "places": PLACES}
    return {
        group: dict(zip(keys, (w * scale).double().round(decimals=3).tolist(), strict=True))
        for (group, keys), w, scale in zip(groups.items(), free, scales, strict=True)
    }


def fit_topic(services: Services, examples: list[Example]) -> dict[str, float]:
    """A logistic model of whether a ticket is on topic, judged by its closest passage."""
    rows: dict[tuple[str, bool], list[list[float]]] = defaultdict(list)
    for each in examples:
        signals = topic_signals(each.evidence, services.recall.reading)
        closest: dict[str, int] = {}
        for place in np.argsort(-(signals["meaning"] + signals["best_word"])):
            closest.setdefault(each.said[place].ticket_id, place)
        for ticket_id, place in closest.items():
            is_on_topic = ticket_id in each.case.tickets
            # A conversation's other sittings often touch the subject too, so they teach nothing.
            if is_on_topic or each.case.source != "locomo":
                rows[each.case.source, is_on_topic].append([v[place] for v in signals.values()])
    model = LogisticRegression(alpha=10, fit_intercept=False, max_iter=1000).fit(
        [row for group in rows.values() for row in group],
        [is_on_topic for (_, is_on_topic), group in rows.items() for _ in group],
        sample_weight=[10_000 / len(group) for group in rows.values() for _ in group],
    )
    return dict(zip(signals, model.coef_[0].round(3).tolist(), strict=True))


def score(services: Services, example: Example) -> dict[str, float]:
    case, recall = example.case, services.recall
    context = recall.context(ContextRequest(customer_id=case.customer_id, message=case.question))
    tickets = {cited.ticket_id for cited in context.history}
    scores = {"tokens": context.tokens, "other tickets shown": len(tickets - {*case.tickets})}
    if case.tickets:
        scores["right ticket shown"] = not tickets.isdisjoint(case.tickets)
    if case.messages:
        texts: dict[str, str] = defaultdict(str)
        for passage in example.said:
            texts[passage.message_id] += f" {passage.text}"
        found = recall.search(case.customer_id, case.question, TOP)
        shown = [
            c.message_id for c in context.history if is_half_shown(texts[c.message_id], c.text)
        ]
        scores["search recall"] = evidence_recall(case.messages, [r.message_id for r in found])
        scores["context recall"] = evidence_recall(case.messages, shown)
    return dict(scores)


def fit(services: Services, examples: list[Example]) -> Weights:
    labelled = [each for each in examples if each.case.messages]
    return fit_ranking(labelled) | {"topic": fit_topic(services, examples)}


def cross_validate(services: Services, examples: list[Example], folds: int = 5) -> None:
    """Every customer's questions are scored by weights that saw none of them."""
    customers = sorted({each.case.customer_id for each in examples})
    fold_of = {customer: place % folds for place, customer in enumerate(customers)}
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for fold in range(folds):
        seen = [each for each in examples if fold_of[each.case.customer_id] != fold]
        services.recall.ranker = Ranker(fit(services, seen), services.recall.reading)
        for each in examples:
            if fold_of[each.case.customer_id] == fold:
                for name, value in score(services, each).items():
                    scores[each.case.source, name].append(value)
    for (source, name), values in sorted(scores.items()):
        print(f"{source:10} {name:20} {mean(values):8.3f} of {len(values)} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps the store between runs")
    arguments = parser.parse_args()
    records, cases = read_cases(arguments.data)
    with build_services(Settings(data_dir=arguments.work)) as services:
        load(services, records)
        examples = [examine(services, case) for case in cases]
        cross_validate(services, examples)
        WEIGHTS_FILE.write_text(json.dumps(fit(services, examples), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
