"""Fit the model that says which words are names: `python -m training.privacy.names --data DIR`."""

import argparse
import math
import random
import shelve
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from sklearn.neural_network import MLPClassifier

from anonymization import DEFAULT_NER_MODEL, Identity, Rules
from anonymization.draft import Draft
from anonymization.findings import Finding, replace
from anonymization.layers import Models, Scrubbing
from anonymization.words.evidence import Evidence
from anonymization.words.names import tag_sentence
from anonymization.words.reading import read_words, sentences
from anonymization.words.tagger import Tags
from training.privacy.examples import Example, Inventor, forum, interface_texts, public_sets
from training.privacy.perceptron import save

Row = tuple[list[float], bool, float]


class Rows:
    """Turns examples into what the model sees in service, with and without the NER model."""

    def __init__(self, models: Models, tags: shelve.Shelf[list[Tags]]) -> None:
        self._models = models
        self._tags = tags
        self._scrubbing = Scrubbing(models, Identity(), Rules(), math.inf)
        self._chance = random.Random(0)

    def of(self, example: Example) -> Iterator[Row]:
        draft = Draft(example.text)
        self._scrubbing.mask(draft, self._scrubbing.sure_layers())
        text = draft.text
        yield from self._read(text, example)
        # A later pass meets the text with some names already masked.
        names = [word for word in read_words(text) if word.folded in example.names]
        found = [Finding("PERSON", w.start, w.end) for w in names if self._chance.random() < 0.5]
        if found and len(text) < 400 and self._chance.random() < 0.5:
            yield from self._read(replace(text, found), example)

    def _read(self, text: str, example: Example) -> Iterator[Row]:
        evidence = Evidence(text, self._models.likeness)
        sheltered = self._scrubbing.sheltered(text)
        for sentence in sentences(evidence.words):
            tags = None
            for at in filter(evidence.may_be_a_name, sentence):
                word = evidence.words[at]
                if word.folded in example.unlabelled or sheltered.covers(word.start, word.end):
                    continue
                tags = tags or tag_sentence(evidence, sentence, self._tag)
                for seen in (None, tags[at]):
                    yield evidence.features(at, seen), word.folded in example.names, example.weight

    def _tag(self, sentence: str, starts: tuple[int, ...]) -> list[Tags]:
        key = f"{starts}{sentence}"
        if key not in self._tags:
            self._tags[key] = self._models.tagger.tag(sentence, starts)
        return self._tags[key]


def fit(rows: list[Row]) -> MLPClassifier:
    """Average several small networks, which is steadier than one, and save them as one."""
    features, labels, weights = (
        np.array(column, dtype=np.float32) for column in zip(*rows, strict=True)
    )
    members = [
        MLPClassifier(
            (32,), alpha=0.15, max_iter=25, learning_rate_init=0.003, random_state=seed
        ).fit(features, labels, sample_weight=weights)
        for seed in range(4)
    ]
    joined = members[0]
    joined.coefs_ = [
        np.hstack([member.coefs_[0] for member in members]),
        np.vstack([member.coefs_[1] for member in members]) / len(members),
    ]
    joined.intercepts_ = [
        np.hstack([member.intercepts_[0] for member in members]),
        np.mean([member.intercepts_[1] for member in members], axis=0),
    ]
    return joined


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=user_cache_path("support-memory"))
    parser.add_argument("--locales", type=Path, default=Path("/usr/share/locale"))
    options = parser.parse_args()
    invented = Inventor(interface_texts(options.locales)).examples(rounds=24)
    examples = [*public_sets(options.data), *invented, *forum(options.data)]
    with shelve.open(str(options.cache / "training-tags")) as tags:
        reader = Rows(Models(DEFAULT_NER_MODEL, options.cache), tags)
        rows = [row for example in examples for row in reader.of(example)]
    print(f"{len(rows)} rows, {sum(label for _, label, _ in rows)} of them names")
    save(fit(rows), "names")


if __name__ == "__main__":
    main()
