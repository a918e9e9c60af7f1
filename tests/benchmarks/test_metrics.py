import pytest

from benchmarks.forum import hits_per_thread
from benchmarks.locomo import evidence_recall, is_half_shown


def test_a_thread_counts_once_however_often_it_was_linked():
    questions = [{"tickets": ["a"]}] * 3 + [{"tickets": ["b"]}]
    assert hits_per_thread(questions, [["a"], ["a"], ["a"], ["a"]]) == 0.5
    assert hits_per_thread(questions, [["a"], [], [], ["b"]]) == pytest.approx(2 / 3)


def test_evidence_recall_is_the_share_that_came_back():
    assert evidence_recall(["m1", "m2"], ["m2", None, "m9"]) == 0.5


def test_a_message_counts_once_half_its_words_are_shown():
    assert is_half_shown("The boiler leaks badly.", "the boiler")
    assert not is_half_shown("Very very very old boiler", "very old")
