"""Fit what a word looks like when seen alone: `python -m training.privacy.likeness`."""

import argparse
import random
import zlib
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import wordfreq
from platformdirs import user_cache_path
from scipy import sparse
from sklearn.metrics import classification_report
from sklearn.neural_network import MLPClassifier

from anonymization.onnx_models import OnnxModel
from anonymization.spelling import fold
from anonymization.words.lexicon import lexicon
from anonymization.words.likeness import WORD_ENCODER, Likeness, describe
from training.privacy.perceptron import save


def is_held_back(word: str) -> bool:
    """A fifth of all words stays unseen, so that the sentence model meets strange names too."""
    return zlib.crc32(word.encode()) % 5 == 0


def mistype(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    stray = chance.choice(ascii_lowercase)
    endings = [tail, letter * 2 + tail, tail[0] + letter + tail[1:], stray + tail]
    return head + chance.choice(endings)


def examples() -> dict[str, int]:
    """Words with their place in `Likeness`."""
    words, chance = lexicon(), random.Random(0)

    def sample(population: set[str] | frozenset[str], count: int) -> list[str]:
        return chance.sample(sorted(word for word in population if word.isascii()), count)

    english = set(wordfreq.top_n_list("en", 25_000)) & words.english.keys() - words.names
    turkish = set(map(fold, wordfreq.top_n_list("tr", 40_000))) & words.turkish.keys() - words.names
    long_words = {word for word in english | words.products if len(word) > 5}
    typos = [mistype(word, chance) for word in sample(long_words, 5_000)]
    ordinary = sample(english, 9_000) + sample(turkish, 7_000) + typos
    software = sample(words.software, 15_000) + sorted(words.products)
    names = sample(words.names, 22_000) + sorted(words.home_names)
    names = [name for name in names if not words.is_common(name)]
    groups = {2: ordinary, 1: software, 0: names}
    return {word: label for label, group in groups.items() for word in group}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=user_cache_path("support-memory"))
    encoder = OnnxModel(WORD_ENCODER, "embedding", parser.parse_args().cache)
    labelled = examples()
    rows = [sparse.csr_matrix(describe(word, encoder)) for word in labelled]
    features, labels = sparse.vstack(rows).tocsr(), np.array(list(labelled.values()))
    held = np.array([is_held_back(word) for word in labelled])
    model = MLPClassifier(
        (48,), alpha=0.02, early_stopping=True, n_iter_no_change=3, random_state=0
    )
    model.fit(features[~held], labels[~held])
    guesses = model.predict(features[held])
    print(classification_report(labels[held], guesses, target_names=Likeness._fields))
    save(model, "likeness")


if __name__ == "__main__":
    main()
