import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_service.errors import Malformed
from memory_service.web.limits import MAX_NESTING, checked_json


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('[]{}",\\a'), st.integers(MAX_NESTING - 2, MAX_NESTING + 2))
def test_nesting_is_measured_exactly_whatever_the_strings_hold(text, depth):
    document = text
    for level in range(depth):
        document = [text, document] if level % 2 else {text: document}
    body = json.dumps(document).encode()
    if depth > MAX_NESTING:
        with pytest.raises(Malformed, match="nested"):
            checked_json(body)
    else:
        assert checked_json(body) == json.loads(body)
