"""Build the lexicons of ordinary and software words: `python -m training.privacy.lexicons`.

Needs Debian's package index and its packages wamerican, wbritish and hunspell-tr.
"""

import argparse
import gzip
import importlib
import json
import pkgutil
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

import pygments.lexers
import wordfreq
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from anonymization.spelling import fold
from anonymization.words.network import DATA
from anonymization.words.people import world_names


class Casing:
    """How a word is written on the web, read off a multilingual tokenizer's piece frequencies."""

    def __init__(self) -> None:
        path = Path(hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"))
        self._tokenizer = Tokenizer.from_file(str(path))
        self._english = Tokenizer.from_pretrained("openai-community/gpt2")
        self._scores = dict(json.loads(path.read_text("utf-8"))["model"]["vocab"])

    def capital_bias(self, word: str, language: str) -> int:
        """Above 0 when the word is more often capitalized than not, on a log scale."""
        initial = "İ" if language == "tr" and word[0] == "i" else word[0].upper()
        bias = self._log_probability(initial + word[1:]) - self._log_probability(word)
        return max(-4, min(4, round(bias)))

    def is_english(self, word: str) -> bool:
        return self._english.token_to_id(f"Ġ{word}") is not None

    def _log_probability(self, word: str) -> float:
        pieces = self._tokenizer.encode(word, add_special_tokens=False).tokens
        return sum(self._scores.get(piece, -20.0) for piece in pieces)


def ordinary_words(
    language: str, entries: set[str], casing: Casing, names: frozenset[str]
) -> list[str]:
    """The dictionary's lower-case words, and informal ones that are rarely capitalized."""
    proper = names | {fold(entry) for entry in entries if entry[0].isupper()}
    frequent = wordfreq.top_n_list(language, 64_000)
    words = {entry for entry in entries if entry.islower() and len(entry) < 20}
    if language == "tr":
        # Longer forms are found by their stems.
        words = {word for word in words if len(word) <= 9} | (words & set(frequent))
    for word in frequent:
        attested = language == "tr" or casing.is_english(word)
        if attested and fold(word) not in proper and casing.capital_bias(word, language) < 0:
            words.add(word)
    biases: dict[str, int] = {}
    for word in filter(str.isalpha, words):
        bias = casing.capital_bias(word, language)
        biases[fold(word)] = min(bias, biases.get(fold(word), bias))
    return [f"{word} {bias}" for word, bias in biases.items()]


def foreign_words(casing: Casing, names: frozenset[str]) -> set[str]:
    """Other languages' everyday words, so that a stray French ticket isn't all placeholders."""
    words = set()
    for language in ("da", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv"):
        for rank, word in enumerate(filter(str.isalpha, wordfreq.top_n_list(language, 14_000))):
            is_lower_case = casing.capital_bias(word, language) < 0
            lead = wordfreq.zipf_frequency(word, language) - wordfreq.zipf_frequency(word, "en")
            is_german_noun = language == "de" and lead > 1.7
            if (is_lower_case or is_german_noun) and (fold(word) not in names or rank < 400):
                words.add(fold(word))
    return words


def software_words() -> set[str]:
    """Words from the names and summaries of Debian's packages, and languages' built-in names."""
    index = subprocess.run(["apt-cache", "dumpavail"], capture_output=True, text=True, check=True)
    lines = re.findall(r"(?m)^(?:Package|Description): (.*)", index.stdout)
    words = set(re.findall(r"\b[a-z]{3,20}\b", "\n".join(lines)))
    for module in pkgutil.iter_modules(pygments.lexers.__path__):
        if module.name.endswith("_builtins"):
            tables = vars(importlib.import_module(f"pygments.lexers.{module.name}"))
            values = [value for key, value in tables.items() if not key.startswith("__")]
            words.update(re.findall(r"(?<=['_.])[a-z]{3,20}(?=['_.])", repr(values)))
    return words


def read_entries(*paths: Path) -> set[str]:
    lines = (line for path in paths for line in path.read_text("utf-8").splitlines())
    return {line.partition("/")[0] for line in lines if line}


def write(name: str, lines: Iterable[str]) -> None:
    text = "\n".join(sorted(lines))
    (DATA / f"{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"))
    share = parser.parse_args().share
    english = read_entries(share / "dict/american-english", share / "dict/british-english")
    turkish = read_entries(share / "hunspell/tr_TR.dic")
    casing, names = Casing(), world_names()
    write("english", ordinary_words("en", english, casing, names))
    write("turkish", ordinary_words("tr", turkish, casing, names))
    write("foreign", foreign_words(casing, names))
    write("software", software_words() - names - {fold(entry) for entry in english})


if __name__ == "__main__":
    main()
