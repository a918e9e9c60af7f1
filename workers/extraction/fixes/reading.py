"""Classing sentences and messages with the fitted linear models."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import dropwhile
from pathlib import Path

import numpy as np

from memory_service.encoder import Encoder, Vector
from memory_service.tickets.transcript import Transcript, Turn
from workers.extraction.fixes.acts import NO_ODDS, Message, Sentence
from workers.extraction.fixes.courtesies import after_greeting
from workers.extraction.fixes.judge import Judge
from workers.extraction.fixes.wording import READ_CHARACTERS, Terms, joined_terms, terms_of
from workers.extraction.sentences import sentences

Weights = dict[str, Vector]
Models = Mapping[str, Weights]

WEIGHTS = Path(__file__).with_name("weights")

# A long ticket is read at its start, for the problem, and at its end, for the fix.
_FIRST_TURNS, _LAST_TURNS = 6, 34
_SKIMMED_SENTENCES = 8
_LEAST_ODDS = 0.01
_SHORT_ANSWER = 120


@cache
def fitted_models() -> Models:
    """What `python -m training.fixes` wrote, by file name."""
    models = {}
    for file in WEIGHTS.glob("*.npz"):
        with np.load(file) as stored:
            models[file.stem] = {key: stored[key].astype(np.float32) for key in stored.files}
    return models


def softmax(scores: Vector) -> Vector:
    raised = np.exp(scores - scores.max())
    shares: Vector = raised / raised.sum()
    return shares


@lru_cache(maxsize=256)
def sentence_inputs(text: str, encoder: Encoder) -> tuple[Vector, Terms]:
    """Cached because the review reads again what the finder has just read."""
    text = after_greeting(text)
    return encoder.document(text[:READ_CHARACTERS]), terms_of(text)


def message_inputs(message: Message) -> tuple[Vector, Terms]:
    read = message.sentences
    odds = np.array([sentence.odds for sentence in read])
    meaning = np.mean([sentence.vector for sentence in read], axis=0)
    length = math.log1p(len(message.turn.text) / 40) / 3
    # The judge is surer of a short answer than of a long one, and so gets weights for each.
    is_short = len(message.turn.text) <= _SHORT_ANSWER
    log_odds = np.log1p(message.judged / _LEAST_ODDS) / 2
    judged = [message.judged * is_short, log_odds * is_short, log_odds * (not is_short)]
    numbers = [meaning, message.odds, odds.mean(axis=0), odds[0], odds[-1], [length], *judged]
    return np.concatenate(numbers, dtype=np.float32), joined_terms([s.terms for s in read])


def read_sentence(text: str, weights: Weights, encoder: Encoder) -> Sentence:
    vector, terms = sentence_inputs(text, encoder)
    return Sentence(text, vector, terms, classify(vector, terms, weights))


def read_message(turn: Turn, models: Models, encoder: Encoder, most: int) -> Message:
    """Read up to `most` sentences. The end of a long message says more than its middle."""
    texts = sentences(turn.text)
    if len(texts) > most:
        texts = texts[: most - 2] + texts[-2:]
    return Message(turn, tuple(read_sentence(text, models[turn.role], encoder) for text in texts))


def skim(transcript: Transcript, models: Models, encoder: Encoder, judge: Judge) -> list[Message]:
    """The conversation from the customer's first message on, as yet without gists."""
    turns = list(dropwhile(lambda turn: turn.role == "agent", transcript.turns))
    turns = turns[:_FIRST_TURNS] + turns[_FIRST_TURNS:][-_LAST_TURNS:]
    messages = [read_message(turn, models, encoder, _SKIMMED_SENTENCES) for turn in turns]
    problem = " ".join([transcript.subject, *(turn.text for turn in turns[:1])])
    return messages[:1] + [
        each if each.by_agent else replace(each, judged=judge.odds(problem, each.turn.text))
        for each in messages[1:]
    ]


def with_gist(message: Message, models: Models) -> Message:
    weights = models[f"{message.turn.role}_gist"]
    return replace(message, gist=classify(*message_inputs(message), weights))


def classify(numbers: Vector, terms: Terms, weights: Weights) -> Vector:
    scores = numbers @ weights["numbers"] + terms.weigh(weights["terms"]) + weights["bias"]
    odds = NO_ODDS.copy()
    odds[weights["acts"].astype(int)] = softmax(scores)
    return odds
