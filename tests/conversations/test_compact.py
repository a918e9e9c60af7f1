import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_service.conversations import compact

LOOKALIKES = ["true", "null", "1", "-0", "1e5", "007", "NaN", "", " ", "a:", ":", "a,b", "<a>"]
LOOKALIKES += ["(", "}", '"', "\\", "a b", "\n", "\u2028", "\ud800", "İş", "a: b", "١٢"]
texts = st.sampled_from(LOOKALIKES) | st.text(max_size=6)
keys = st.sampled_from(["a", "b"]) | texts
scalars = st.none() | st.booleans() | st.integers(-(10**30), 10**30) | st.floats() | texts


def tables(cells):
    return st.lists(keys, max_size=3).flatmap(
        lambda names: st.lists(st.fixed_dictionaries(dict.fromkeys(names, cells)), max_size=3)
    )


def containers(inner):
    maps_of_rows = tables(inner).map(lambda rows: {f"k{at}": row for at, row in enumerate(rows)})
    plain = st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3)
    return plain | tables(inner) | maps_of_rows


def as_json(value):
    """Spells a decoded value as json.dumps would, so that types and order are compared too."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)}: {as_json(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_json, value)) + "]"
    return str(value) if isinstance(value, compact.Literal) else json.dumps(value)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(containers(st.recursive(scalars, containers, max_leaves=8)))
def test_the_original_json_can_be_rebuilt_byte_for_byte(value):
    original = json.dumps(value)
    written = compact.write(compact.read(original))
    assert as_json(compact.read(written.encode().decode())) == original


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.text('[]{}()<>:" a1\\,', max_size=14))
def test_any_text_is_read_or_left_alone(text):
    value = compact.read("[" + text)
    assert value is None or compact.read(compact.write(value)) == value


@pytest.mark.parametrize(
    ("original", "written"),
    [
        ('{"a": "x", "b": [1, "1", null, "null"]}', '{a: x b: [1 "1" null "null"]}'),
        ("[1.10, 1E400, -0, 123456789012345678901234]", "[1.10 1E400 -0 123456789012345678901234]"),
        ('[{"a": 1, "b": {"c": 2}}, {"a": 3, "b": {"c": 4}}]', "[<a b<c>> (1 (2)) (3 (4))]"),
        ('[[{"a": 1}], [{"a": 2}]]', "[<a> [(1)] [(2)]]"),
        ('{"x": {"a": 1}, "y": {"a": 2}}', "{<a> x: (1) y: (2)}"),
        ('[{"a": 1}, {"a": 1, "b": null}]', "[{a: 1} {a: 1 b: null}]"),
        ('{"city": "\\u0130zmir"}', "{city: İzmir}"),
    ],
)
def test_notation(original, written):
    assert compact.write(compact.read(original)) == written


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "a": 2}',
        "plain words",
        "12",
        '{"a": 1} and more',
        "[" * 40 + "]" * 40,
        "[" * 10**5,
    ],
    ids=range(6),
)
def test_what_could_not_be_rebuilt_is_not_read(text):
    assert compact.read(text) is None
