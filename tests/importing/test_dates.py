from datetime import UTC

import pytest

from memory_service.importing.dates import read_time


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("2026-03-04T14:30:00Z", None),
        ("2026-03-04 14:30", "dmy"),
        ("2026-03-04 20:00:00+0530", None),
        ("2026-03-04 14:30:00 UTC", None),
        ("2026/03/04 14:30", "dmy"),
        ("04/03/2026 14:30", "dmy"),
        ("3/4/26 2:30 PM", "mdy"),
        ("04.03.2026 14:30", None),
        ("4 March 2026 17:30 GMT+3", None),
        ("Wed, 04 Mar 2026 09:30:00 -0500", None),
        ("Mar 4, 2026 2:30pm", "dmy"),
        ("46085.6041666667", None),
        ("1772634600", None),
        ("1772634600000", None),
    ],
)
def test_spellings_of_one_moment(text, order):
    moment = read_time(text, order)
    in_utc = moment.astimezone(UTC) if moment.tzinfo else moment
    assert f"{in_utc:%Y-%m-%d %H:%M:%S}" == "2026-03-04 14:30:00"


@pytest.mark.parametrize(
    ("text", "order", "cause"),
    [
        ("04/03/2026", None, "--date-order"),
        ("4-3-26 14:30", None, "--date-order"),
        ("25/03/2026", "mdy", "isn't a date in the order mdy"),
        ("31/02/2026", "dmy", "isn't a date"),
        ("14:30", None, "isn't a date"),
        ("March 2026", None, "isn't a date"),
        ("2026-03-04 14:30 CST", None, "time zone"),
        ("yesterday", None, "isn't a date"),
        ("9" * 40, None, "isn't a date"),
    ],
)
def test_nothing_is_guessed(text, order, cause):
    with pytest.raises(ValueError, match=cause):
        read_time(text, order)
