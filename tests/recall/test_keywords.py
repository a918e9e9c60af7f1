import pytest

from memory_service.recall.keywords import document_keywords, query_keywords, word_spans, words


def shared(question, document):
    return len(set(query_keywords(question).terms) & set(document_keywords(document).terms))


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("payments", "The payment failed."),
        ("İPTAL", "Siparişi iptal ettim."),
        ("ışık", "IŞIK yanmıyor."),
        ("faturami", "Faturalarımızı göremiyoruz."),
        ("sifre", "Şifremi unuttum."),
        ("kart", "kartimdan iki kez cekildi ve iade yok"),
        ("支付", "我的支付失败了"),
        ("ログイン", "ログインできません"),
        ("email", "My e-mail bounces."),
        ("128.3", "We run v128.3.1."),
        ("payload too large", "PayloadTooLargeError"),
        ("ＶＰＮ", "The VPN drops."),
    ],
)
def test_a_word_is_found_however_it_is_written(question, document):
    assert shared(question, document)


@pytest.mark.parametrize(
    ("question", "document"),
    [("what is the", "What is the matter?"), ("contract", "The contrast is low.")],
)
def test_filler_and_lookalikes_do_not_match(question, document):
    assert not shared(question, document)


@pytest.mark.parametrize(
    ("code", "near"),
    [("0x80004005", "0x80004004"), ("ERR_SSL_PROTOCOL", "ERR_PROTOCOL_SSL"), ("3.12.1", "3.12.4")],
)
def test_the_very_code_matches_better_than_a_near_one(code, near):
    assert shared(code, f"We get {code}.") > shared(code, f"We get {near}.")


def test_spans_cover_the_words_that_carry_meaning():
    text = "Why doesn't Dana's webhook reach v2.1?"
    assert [text[a:b] for a, b in word_spans(text)] == ["Dana", "webhook", "reach", "v2.1"]


def test_a_blob_is_no_word():
    assert words("key " + "a" * 100_000) == ["key"]
