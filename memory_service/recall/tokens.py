"""Count tokens as GPT-2 does. Newer tokenizers need fewer, so a budget holds for them too."""

import re
from functools import lru_cache
from pathlib import Path

from filelock import FileLock
from tokenizers import Tokenizer

_MODEL = "openai-community/gpt2"
# No token runs on into a space or a line break, so a text's count is the sum of its words'.
_WORD = re.compile(r"\s*\S+(?:[^\S \n]\s*\S*)*|\s+")
_LONGEST_REMEMBERED = 32
_PLAIN_WORD = re.compile(r" ([A-Za-z]+)([.,!?]?)")
# How GPT-2's vocabulary spells a leading space.
_SPACE = "Ġ"


class TokenCounter:
    def __init__(self, cache_dir: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(_cached(cache_dir)))
        self._count_word = lru_cache(maxsize=30_000)(self._count_anew)

    def count(self, text: str) -> int:
        return sum(
            [
                self._count_word(word)
                if len(word) <= _LONGEST_REMEMBERED
                else self._count_anew(word)
                for word in _WORD.findall(text)
            ]
        )

    def _count_anew(self, text: str) -> int:
        # A look in the vocabulary takes a tenth of the time, and settles most words.
        plain = _PLAIN_WORD.fullmatch(text)
        if plain and self._tokenizer.token_to_id(_SPACE + plain[1]) is not None:
            return 1 + len(plain[2])
        return len(self._tokenizer.encode(text))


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
