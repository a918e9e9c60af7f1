import csv
import io
import random

import pytest

from memory_service.errors import Invalid
from memory_service.importing.columns import parse_choices

HEADER = "ticket_id,customer_id,role,text,private\n"
ROWS = [
    ["ticket_id", "customer_id", "subject", "role", "text", "at", "private"],
    ["1", "c1", "Export", "customer", 'It says "no", twice;\nthen stops', "2026-03-04 10:00", ""],
    ["2", "c2", "Giriş", "customer", "Şifre çalışmıyor", "2026-03-04 10:05", "false"],
    ["1", "c1", "Export", "agent", "Old plan", "2026-03-04 10:10", "true"],
    ["1", "", "", "agent", "Clear the cache", "2026-03-04 10:20", "false"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_rows_far_apart_make_one_ticket(read):
    first, second = read(saved(ROWS)).tickets
    assert (first.id, first.customer.id, first.subject, second.id) == ("1", "c1", "Export", "2")
    assert [(m.role, m.text, m.private, m.at.minute) for m in first.messages] == [
        ("customer", 'It says "no", twice;\nthen stops', False, 0),
        ("agent", "Old plan", True, 10),
        ("agent", "Clear the cache", False, 20),
    ]


@pytest.mark.parametrize(
    "content",
    [
        saved(ROWS, delimiter=";"),
        saved(ROWS, delimiter="\t", lineterminator="\n"),
        saved(ROWS, delimiter="|", quoting=csv.QUOTE_ALL, lineterminator="\r"),
        "\ufeff" + saved(ROWS),
        "sep=;\n" + saved(ROWS, delimiter=";"),
        saved([['Tickets, "March"'], [], ["Exported", "2026-04-01"], *ROWS]),
        saved([*ROWS[:2], [], [""] * 7, ["  "], *ROWS[2:], []]),
        saved([*ROWS[:3], ROWS[0], *ROWS[3:]]),
        saved([["", *row, ""] for row in ROWS]),
        saved([row[::-1] for row in ROWS]),
        saved([[" Ticket ID", "Requester-Id", "TITLE", "Author Role", "Body", "Date", "Internal?"]])
        + saved(ROWS[1:]),
        saved(ROWS).replace("customer,", " End-User ,").replace("true", "YES"),
        saved(ROWS).replace("\n1,", "\n1.0,"),
        saved([ROWS[0], ROWS[4], ROWS[3], ROWS[2], ROWS[1]]),
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_like_a_clean_one(read, content):
    result = read(content)
    assert result.problems == []
    assert result.tickets == read(saved(ROWS)).tickets


def test_any_text_survives_any_separator_and_row_order(read):
    chance = random.Random(7)
    for separator in ",;\t|":
        rows = [
            [str(chance.randrange(9)), "c", "customer", "x{}x".format("".join(pieces))]
            for pieces in (chance.choices(',;\t|"\n \\é=', k=8) for _ in range(80))
        ]
        result = read(saved([HEADER.split(",")[:4], *rows], delimiter=separator))
        assert result.problems == []
        for ticket in result.tickets:
            assert [m.text for m in ticket.messages] == [r[3] for r in rows if r[0] == ticket.id]
        assert sum(len(ticket.messages) for ticket in result.tickets) == len(rows)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,c1,wizard,walrus,no", "role: must be customer"),
        ("1,c1,,walrus,no", "role: is empty"),
        ("1,c1,agent,walrus,maybe", "private: must be true or false"),
        ("1,c1,agent,walrus,not private", "private: must be true or false"),
        ("1,c1,agent,walrus", "has 4 cells"),
        ("1,c1,agent,walrus, unquoted,no", "has 6 cells"),
        ('1,c1,agent,"walrus,no', "quote"),
        ("1,c9,agent,walrus,no", "another customer"),
        ("1,1.23457E+11,agent,walrus,no", "spoilt"),
        (",c1,agent,walrus,no", "ticket_id: is empty"),
        ("the rest of a walrus", "has 1 cell"),
        ("1,c1,agent,walrus \udce9,no", "--encoding"),
        pytest.param(f"1,c1,agent,{'walrus ' * 150_000},no", "at most 1000000", id="huge"),
    ],
)
def test_a_bad_row_keeps_its_ticket_out_and_lets_the_rest_in(read, row, cause):
    content = (
        f'{HEADER}1,c1,customer,"Two\nlines",no\n{row}\n2,c2,customer,Hi,no\n3,c3,user,"Yo",\n'
    )
    result = read(content.encode(errors="surrogateescape"))
    assert result.ids == ["2", "3"]
    bad, left_out = result.problems
    assert bad.startswith("line 4: ") and cause in bad and "walrus" not in bad
    assert left_out == "line 2: its ticket is left out, as it would lack line 4"


def test_a_row_without_an_id_may_open_the_ticket_below_it(read):
    result = read(f"{HEADER}1,c1,customer,Hi,\n,c2,customer,Help,\n2,c2,agent,Restart,\n")
    assert result.ids == ["1"]


@pytest.mark.parametrize(
    ("header", "hidden", "shown"),
    [
        ("Is Private", "1", "0"),
        ("public", "FALSE", "TRUE"),
        ("Visibility", "Internal", "Public"),
        ("Message type", "Private note", "Reply"),
        ("Type", "note", "Notebook repair"),
    ],
)
def test_private_notes_are_known_however_they_are_marked(read, header, hidden, shown):
    rows = f"1,c,agent,a,{hidden}\n1,c,agent,b,{shown}\n1,c,Internal note,c,{shown}\n"
    (ticket,) = read(HEADER.replace("private", header) + rows).tickets
    assert [message.private for message in ticket.messages] == [True, False, True]


def test_an_empty_public_flag_is_not_taken_for_public(read):
    result = read(HEADER.replace("private", "public") + "1,c,agent,a,\n")
    assert (result.ids, result.problems) == ([], ["line 2: public: is empty"])


def test_a_column_that_may_mark_notes_must_be_explained(read):
    content = HEADER.replace("private", "Visible to customer") + "1,c,agent,a,no\n"
    with pytest.raises(Invalid, match="may mark private notes"):
        read(content)
    for field, private in [("public", True), ("ignore", False)]:
        (ticket,) = read(content, columns=parse_choices([f"{field}=visible to customer"])).tickets
        assert ticket.messages[0].private is private


def test_columns_can_be_named_and_unread_ones_are_listed(read):
    content = "Vaka;Müşteri;role;Mesaj;Puan\n7;m1;agent;Merhaba;5\n"
    with pytest.raises(Invalid, match="line 1 has no column for ticket_id, customer_id, text"):
        read(content)
    columns = parse_choices(["ticket_id=Vaka", "customer_id=müşteri", "text=Mesaj"])
    result = read(content, columns=columns)
    assert (result.ids, result.notes) == (["7"], ["Columns not read: 'Puan'"])
    with pytest.raises(Invalid, match="no such column"):
        read(content, columns=columns | {"Gizli": "private"})


def test_two_columns_of_one_name_are_refused(read):
    with pytest.raises(Invalid, match="Two columns"):
        read(HEADER.replace("\n", ",Private\n") + "1,c,agent,a,yes,no\n")


def test_a_placeholder_never_becomes_a_shared_customer(read):
    result = read(f"{HEADER}1,#N/A,customer,Hi,\n2,NULL,customer,Hi,\n")
    assert result.problems == [f"line {n}: customer.id: Field required" for n in (2, 3)]


def test_the_order_of_day_and_month_comes_from_the_file_or_the_option(read):
    content = HEADER.replace("private", "at") + "1,c,agent,a,04/03/2026\n"

    def month(content, **options):
        return read(content, **options).tickets[0].messages[0].at.month

    assert "04/03/2026 could have the day or the month first" in read(content).problems[0]
    assert month(content, date_order="mdy") == 4
    assert month(content + "2,c,agent,a,25/03/2026\n") == 3
    assert month(content + "2,c,agent,a,03/25/2026\n") == 4


def test_a_large_field_is_read_and_an_endless_ticket_is_refused(read):
    result = read(f"{HEADER}1,c,user,{'x' * 900_000},\n" + "2,c,user,x,\n" * 5001)
    assert len(result.tickets[0].messages[0].text) == 900_000
    assert "over 5,000 rows" in result.problems[0]


def test_another_encoding_is_read_once_it_is_named(read):
    with pytest.raises(Invalid, match="--encoding utf-16"):
        read(saved(ROWS).encode("utf-16"))
    for encoding in ("utf-16", "cp1254"):
        result = read(saved(ROWS).encode(encoding), encoding=encoding)
        assert result.tickets == read(saved(ROWS)).tickets


def test_the_latest_row_says_how_the_ticket_ended(read):
    rows = "1,c,agent,b,2026-03-05,Solved\n1,c,user,a,2026-03-04,Open\n"
    assert read(HEADER.replace("private", "at,status") + rows).tickets[0].outcome == "resolved"


def test_each_unclosed_quote_costs_only_its_own_ticket(read):
    greetings = ['"Hello', "Hello", "Hello"]
    rows = (f"{n},c{n},user,{greetings[n % 3]},\n" for n in range(1, 11))
    assert read(HEADER + "".join(rows)).ids == ["1", "2", "4", "5", "7", "8", "10"]
