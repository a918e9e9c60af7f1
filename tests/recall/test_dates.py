from datetime import date

import pytest

from memory_service.recall.dates import date_marks, named_period

TODAY = date(2026, 10, 20)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("the ticket of 3 March 2026", "2026-03-03", "2026-03-03"),
        ("on March 3rd, 2026", "2026-03-03", "2026-03-03"),
        ("what broke on 2026-03-03?", "2026-03-03", "2026-03-03"),
        ("03.04.2026 tarihli fatura", "2026-04-03", "2026-04-03"),
        ("Şubat 2024 faturası", "2024-02-01", "2024-02-29"),
        ("Mart'ta yazmıştım", "2026-03-01", "2026-03-31"),
        ("back in May", "2026-05-01", "2026-05-31"),
        ("in 2025", "2025-01-01", "2025-12-31"),
        ("as I wrote yesterday", "2026-10-19", "2026-10-19"),
    ],
)
def test_a_named_time_is_read(text, first, last):
    period = named_period(text, TODAY)
    assert [day.isoformat() for day in period.ranges[-1]] == [first, last]
    assert set(period.marks()) & set(date_marks(date.fromisoformat(first)))


@pytest.mark.parametrize(
    "text", ["May I change my plan?", "Outlook 2019 hangs", "31 February 2026", "2026-13-45"]
)
def test_what_is_no_date_names_no_time(text):
    assert named_period(text, TODAY) is None
