import pytest

from memory_service.conversations.team import load_team
from memory_service.errors import Invalid

TWO = """
[agents.b]
instructions = "B"
both_ways = ["a"]
[agents.a]
instructions = "A"
tools = ["check"]
"""


def load(tmp_path, text):
    path = tmp_path / "team.toml"
    path.write_text(text, encoding="utf-8")
    return load_team(path)


def test_hand_overs_go_one_way_or_both(tmp_path):
    team = load(tmp_path, "\ufeff" + TWO + 'hands_over_to = ["c"]\n[agents.c]\ninstructions = "C"')
    assert team.first == "b"
    assert [team.targets(name) for name in "abc"] == [["b", "c"], ["a"], []]


def route(tool, target):
    return f'[[routes]]\ntool = "{tool}"\nfield = "f"\nto = {{ v = "{target}" }}\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[agents", "can't be read"),
        ('start = "x"' + TWO, "start names 'x'"),
        (TWO + 'hands_over_to = ["x"]', "agents.a names 'x'"),
        (TWO + 'hands_over_to = ["a"]', "hands over to itself"),
        (TWO + 'handoffs = ["b"]', "agents.a.handoffs"),
        (TWO + "[agents.c]", "agents.c.instructions"),
        (TWO + '[agents.c]\ninstructions = "C"', "no hand-over leads from 'b' to 'c'"),
        ('[agents."a b"]\ninstructions = "A"', "agents.a b"),
        (TWO + route("chek", "b"), "no agent lists the tool 'chek'"),
        (TWO + route("check", "x"), "routes.0 names 'x'"),
        (TWO.replace("both_ways", "hands_over_to") + route("check", "b"), "may hand over to 'b'"),
        ("[tools.check]\nafter_turns = -1", "tools.check.after_turns"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    with pytest.raises(Invalid, match=cause):
        load(tmp_path, text)
