from memory_service.recall.memo import Memo


def test_a_word_is_computed_once_and_a_long_text_is_not_kept():
    computed = []
    memo = Memo(lambda word: computed.append(word) or len(word))
    assert [memo["kiln"], memo["kiln"], memo["x" * 500]] == [4, 4, 500]
    assert computed == ["kiln", "x" * 500]
    assert list(memo) == ["kiln"]


def test_endless_new_words_do_not_fill_the_memory():
    memo = Memo(int)
    assert all(memo[str(number)] == number for number in range(200_000))
    assert len(memo) < 50_000
