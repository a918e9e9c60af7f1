"""Count tokens as GPT-2 does. Newer tokenizers need fewer, so a budget holds for them too."""

import re
from pathlib import Path

from filelock import FileLock
from tokenizers import Tokenizer

from memory_service.recall.memo import Memo

_MODEL = "openai-community/gpt2"
# No token runs on into a space or a line break, so a text's count is the sum of its words'.
_WORD = re.compile(r"\s*\S+(?:[^\S \n]\s*\S*)*|\s+")
# Letters, digits and marks are tokenized apart. Contractions and <|tokens|> have their own rules.
_PLAIN_WORD = re.compile(r"[ \n]?[!-&(-{}~]+")
_RUN = re.compile(r" ?(?:[A-Za-z]+|\d+|[^A-Za-z\d\s]+)|\n")
_AS_IN_THE_VOCABULARY = str.maketrans(" \n", "ĠĊ")


class TokenCounter:
    def __init__(self, cache_dir: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(_cached(cache_dir)))
        self._tokenize = self._tokenizer.model.tokenize
        self._count_word = Memo(self._count_anew).__getitem__
        self._count_after_space = Memo(lambda word: self._count_anew(f" {word}")).__getitem__

    def count(self, text: str) -> int:
        if not text.isprintable():
            return sum(map(self._count_word, _WORD.findall(text)))
        # Its only white space is spaces, and splitting at them is five times as fast.
        first, *rest = text.split(" ")
        return self._count_word(first) + sum(map(self._count_after_space, rest))

    def _count_anew(self, text: str) -> int:
        if not _PLAIN_WORD.fullmatch(text):
            return len(self._tokenizer.encode(text))
        # The model alone takes a fifth of the time of the tokenizer around it.
        runs = [run.translate(_AS_IN_THE_VOCABULARY) for run in _RUN.findall(text)]
        return sum([len(self._tokenize(run)) for run in runs])


def _cached(cache_dir: Path) -> Path:
    path = cache_dir / "gpt2-tokenizer.json"
    if path.exists():
        return path
    cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        partial = path.with_suffix(".partial")
        Tokenizer.from_pretrained(_MODEL).save(str(partial), pretty=False)
        partial.replace(path)
    return path
