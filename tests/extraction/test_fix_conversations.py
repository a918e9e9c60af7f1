from pathlib import Path

import pytest

from memory_service.tickets.schemas import Ticket
from workers.cleaning import clean
from workers.extraction.fixes import review_fix

ROLES = {"c": "customer", "a": "agent"}
CASES = Path(__file__).with_name("fix_conversations.txt").read_text("utf-8").split("\n\n")[1:]


def starting(*expected):
    return [case for case in CASES if case.startswith(expected)]


def opening(case):
    return case.splitlines()[1][2:40]


def fix_of(case, finder, encoder):
    lines = case.strip().splitlines()[1:]
    messages = [{"role": ROLES[line[0]], "text": line[2:].replace("\\n", "\n")} for line in lines]
    transcript = clean(Ticket(id="t", customer={"id": "c"}, outcome="resolved", messages=messages))
    fix = finder.find(transcript)
    return fix and review_fix(fix, transcript, encoder)


def is_as_expected(case, fix):
    expected, *wording = case.splitlines()[0].split(" | ")
    if fix is None or (expected == "confirmed" and not fix.confirmed):
        return False
    entry = f"{fix.problem}\n{fix.solution}"
    is_worded = all((text[1:] in entry) == (text[0] == "+") for text in wording)
    return is_worded and bool(fix.hold_reasons) == (expected == "held")


@pytest.mark.parametrize("case", starting("unpublished"), ids=opening)
def test_what_is_no_fix_is_not_published(case, finder, encoder):
    fix = fix_of(case, finder, encoder)
    assert fix is None or fix.hold_reasons


@pytest.mark.parametrize("case", starting("held"), ids=opening)
def test_an_untrusted_fix_is_held(case, finder, encoder):
    assert is_as_expected(case, fix_of(case, finder, encoder))


def test_nine_real_fixes_in_ten_are_published_as_expected(finder, encoder):
    cases = starting("confirmed", "published")
    missed = [
        opening(case) for case in cases if not is_as_expected(case, fix_of(case, finder, encoder))
    ]
    assert len(missed) <= len(cases) / 10, missed
