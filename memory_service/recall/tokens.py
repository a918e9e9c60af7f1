"""Count tokens as GPT-2 does. Newer tokenizers need fewer, so a budget holds for them too."""

from pathlib import Path

from filelock import FileLock
from tokenizers import Tokenizer

_MODEL = "openai-community/gpt2"


class TokenCounter:
    def __init__(self, cache_dir: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(_cached(cache_dir)))

    def count(self, text: str) -> int:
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
