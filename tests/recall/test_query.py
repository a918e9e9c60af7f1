from memory_service.recall.query import parse_query

RECENT = ["The PDF export comes out blank.", "Try another browser."]


def test_a_message_without_a_subject_borrows_the_recent_one(encoder):
    for message in ("it still fails", "I tried that and get the same error", "Hâlâ olmuyor"):
        assert "PDF export" in parse_query(message, encoder, RECENT).text


def test_a_new_subject_stands_alone(encoder):
    for message in ("Why is this month's invoice higher?", "Refund?"):
        assert parse_query(message, encoder, RECENT).text == message


def test_a_pasted_log_keeps_its_fault_and_the_question_after_it(encoder):
    lines = [
        f"12:00:{n} INFO served /{'abcdefghij'[n % 10] * (n % 7)}x in {n} ms" for n in range(9000)
    ]
    lines.insert(4000, "12:00:00 ERROR ECONNRESET talking to the ledger")
    query = parse_query("\n".join([*lines, "What does this mean?"]), encoder)
    assert "ECONNRESET" in query.text
    assert query.text.endswith("What does this mean?")
    assert len(query.text) < 1200
