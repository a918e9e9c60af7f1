import json

import pytest

from memory_service.importing import entries, json_records


def ticket(number, **message):
    first = {"role": "customer", "text": "A walrus ate my invoice", **message}
    return {"id": number, "customer": {"id": "c"}, "messages": [first]}


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


THREE = [ticket(1), ticket(2), ticket(3)]
ONE_A_LINE = ",\n".join(map(json.dumps, THREE))


@pytest.mark.parametrize(
    "content",
    [
        lines(*THREE),
        "\ufeff\r\n" + lines(*THREE).replace("\n", " \r\n\r\n").rstrip(),
        json.dumps(THREE),
        json.dumps(THREE, indent=2),
        json.dumps({"count": 3, "tickets": THREE}),
        json.dumps({"count": 3, "tickets": THREE, "next": None}, indent=0),
        f"[{ONE_A_LINE}\n]",
        f'{{"tickets": [\n{ONE_A_LINE}\n]}}',
        "\n".join(json.dumps(one, indent=4) for one in THREE),
    ],
)
@pytest.mark.parametrize("name", ["tickets.json", "tickets.JSONL", "tickets"])
def test_every_layout_gives_the_same_tickets(read, content, name):
    result = read(content, name)
    assert (result.ids, result.problems) == (["1", "2", "3"], [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (json.dumps(ticket(9))[:-12], "isn't valid JSON"),
        ('"walrus"', "must be a JSON object"),
        (json.dumps(ticket(9, role="walrus")), "messages.0.role"),
        (json.dumps(ticket(9, at="walrus")), "messages.0.at"),
        (json.dumps(ticket(9, private="walrus")), "messages.0.private"),
        (json.dumps(ticket(9, public=None)), "messages.0.public"),
        (json.dumps(ticket(9, visible_to_customer=False)), "may mark a private note"),
        (json.dumps(ticket(9, text=" ")), "the ticket is empty"),
        (json.dumps({**ticket(9), "customer": {}}), "customer.id"),
        ('{"id": "walrus \udce9"}', "--encoding"),
        pytest.param('{"a":' * 5000 + "1" + "}" * 5000, "isn't valid JSON", id="deep"),
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_line_is_named_without_its_text_and_the_rest_go_in(read, bad, cause, position):
    content = [lines(ticket(1)), lines(ticket(2))]
    content.insert(position, f"{bad}\n")
    result = read("".join(content).encode(errors="surrogateescape"), "tickets.jsonl")
    (problem,) = result.problems
    assert result.ids == ["1", "2"]
    assert problem.startswith(f"line {position + 1}: ") and cause in problem
    assert "walrus" not in problem


def test_a_bad_ticket_in_a_list_is_named_by_line_and_position(read):
    result = read(json.dumps([ticket(1), {"id": 2}, ticket(3)], indent=1))
    assert result.ids == ["1", "3"]
    assert result.problems[0].startswith("line 14, ticket 2: customer: Field required")


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (',\n{"id": walrus}]', "line 3: isn't valid JSON. Nothing after it was read"),
        (',\n{"id": 2', "line 3: the file ends before its JSON does. Nothing after it was read"),
        (
            ",\n" + "[" * 500,
            "line 3: is nested more than 100 levels deep. Nothing after it was read",
        ),
    ],
    ids=["syntax", "cut", "deep"],
)
def test_a_broken_list_keeps_what_came_before_and_says_where_it_stopped(read, ending, cause):
    result = read(f"[\n{json.dumps(ticket(1))}{ending}")
    assert (result.ids, result.problems) == (["1"], [cause])


def test_an_oversized_record_is_passed_over(read, monkeypatch):
    for module in (entries, json_records):
        monkeypatch.setattr(module, "MAX_RECORD_CHARACTERS", 1000)
    records = [ticket(1), {**ticket(2), "audits": ["x" * 100] * 40}, ticket(3)]
    for content in (lines(*records), json.dumps(records, indent=1)):
        result = read(content)
        assert result.ids == ["1", "3"]
        assert "is longer than" in result.problems[0]


@pytest.mark.parametrize(
    "mark", [{"private": "YES"}, {"Private": True}, {"public": False}, {"is_internal": 1}]
)
def test_a_private_flag_under_another_name_is_kept(read, mark):
    assert read(lines(ticket(1, **mark))).tickets[0].messages[0].private


def exported(number, **fields):
    authors = [(10, True), (20, False), (30, True), (40, True), (-1, True)]
    comments = [
        {"id": n, "author_id": author, "public": public, "body": f"Comment {n}", "html_body": ""}
        for n, (author, public) in enumerate(authors)
    ]
    people = {"requester_id": 10, "collaborator_ids": [30, 40], "follower_ids": [40]}
    return {"id": number, "status": "closed", **people, "comments": comments, **fields}


def test_zendesks_export(read):
    embedded = exported(2, requester={"id": 10, "name": "Noor", "role": "end-user"})
    del embedded["requester_id"]
    oversized = {"id": 4, "status": "solved", "requester_id": 10}
    result = read(lines(exported(1), embedded, exported(3, status="open"), oversized), "t.json")

    assert (result.ids, result.skipped) == (["zendesk:1", "zendesk:2"], 1)
    assert result.problems[0].startswith("line 4: the ticket comes without its comments")
    assert result.tickets[1].customer.name == "Noor"
    for found in result.tickets:
        assert found.customer.id == "zendesk:10"
        assert [(m.role, m.private) for m in found.messages] == [
            ("customer", False),
            ("agent", True),
            ("customer", False),
            ("agent", False),
            ("system", False),
        ]
