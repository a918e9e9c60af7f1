import random

import pytest

from memory_service.recall.passages import embed_passages, split_passages
from memory_service.recall.sentences import sentence_spans
from memory_service.recall.sketches import passage_vector
from memory_service.tickets.transcript import Transcript, Turn


def split(text, encoder):
    return split_passages(Transcript((Turn("m", "customer", text),)), encoder)


@pytest.mark.parametrize(
    "pieces",
    [
        ["The export stalls. ", "Why? ", "\n", "It worked in v2.1 "],
        ["支付失败", "请帮忙。"],
        ["a9Zq", "/+"],
        ["at com.acme.Job.run(Job.java:41)\n", "```\n"],
    ],
)
def test_a_long_message_loses_nothing_and_fits_the_window(pieces, encoder):
    text = "".join(random.Random(1).choices(pieces, k=900))
    passages = split(text, encoder)
    assert "".join("".join(each.text.split()) for each in passages) == "".join(text.split())
    assert max(len(encoder.tokenizer.encode(each.text)) for each in passages) <= encoder.window
    assert len(passages) <= len(text) / 33


def test_the_stored_form_holds_the_passages_vector(encoder):
    text = "The export stalls at 90%."
    [stored] = embed_passages("", split(text, encoder), encoder)
    assert passage_vector(stored) @ encoder.document(text) > 0.999


@pytest.mark.parametrize(
    "sentences",
    [
        ["Use a newer one, e.g. Node 22.", "Then retry!"],
        ["Run `echo done. Next` first.", "Done?"],
        ["Paste this:", "```\na = 1. B\nC = 2\n```"],
        ["A mail program wrapped this\nline in the middle.", "1. Open Settings."],
    ],
)
def test_sentences_keep_code_and_wrapped_lines_whole(sentences):
    text = "\n".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences
