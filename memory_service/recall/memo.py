"""What a function made of each short word, kept because most words come again."""

from collections.abc import Callable

_MOST_WORDS = 40_000
_LONGEST_WORD = 48


class Memo[Value](dict[str, Value]):
    """Unlike `lru_cache`, a hit writes nothing, and so takes half the time."""

    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> Value:
        value = self._compute(word)
        if len(word) <= _LONGEST_WORD:
            if len(self) >= _MOST_WORDS:
                self.clear()
            self[word] = value
        return value
