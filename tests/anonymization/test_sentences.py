import random
from pathlib import Path

import pytest

from benchmarks.privacy_sets import leaks, marked_case

LINES = Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize("line", LINES, ids=range(2, len(LINES) + 2))
def test_identifiers_go_and_technical_terms_stay(anonymizer, line):
    case = marked_case(line, random.Random(line))
    safe = anonymizer.scrub(case.text)
    assert [value for _, value in case.remove if leaks(value, safe.text, case.rest)] == [], (
        safe.text
    )
    assert [term for term in case.keep if term not in safe.text] == [], safe.text
    assert safe.hold_reasons == ()
    again = anonymizer.scrub(safe.text)
    assert (again.text, again.findings) == (safe.text, ())
