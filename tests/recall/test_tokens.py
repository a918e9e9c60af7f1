from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from memory_service.recall.tokens import TokenCounter
from memory_service.settings import Settings

PIECES = [*" \n\t\r\x1c\x85\xa0\u2028'.>#_-1aİ支😀", "'s", "word", "  ", "<|endoftext|>", "x" * 60]


def test_counting_word_by_word_agrees_with_the_tokenizer():
    cache = Settings().cache_dir
    counter = TokenCounter(cache)
    whole = Tokenizer.from_file(str(cache / "gpt2-tokenizer.json"))

    @settings(derandomize=True, max_examples=500, deadline=None)
    @given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
    def agrees(text):
        assert counter.count(text) == len(whole.encode(text))

    agrees()


def test_every_word_in_the_vocabulary_is_counted_as_the_tokenizer_does():
    cache = Settings().cache_dir
    counter = TokenCounter(cache)
    whole = Tokenizer.from_file(str(cache / "gpt2-tokenizer.json"))
    text = "".join(f" {token[1:]}," for token in whole.get_vocab() if token.startswith("Ġ"))
    assert counter.count(text) == len(whole.encode(text))
