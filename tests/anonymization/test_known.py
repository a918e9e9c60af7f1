import pytest

from anonymization import Identity, Rules

CUSTOMER = Identity(
    names=("Ayşe Işık", "Will Hill", "Support Team", "linux_fan", "Mark"),
    emails=("moonbeam@northwind.io", "someone@gmail.com"),
    organizations=("Blue Ocean Logistics Ltd", "Quillon"),
    ids=("17", "kx-blue"),
)


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("AYŞE IŞIK", "<PERSON>"),
        ("ayse isik", "<PERSON>"),
        ("Ays\u0327e geldi", "<PERSON> geldi"),
        ("ayşeye sordum", "<PERSON> sordum"),
        ("Işık'ın hesabı", "<PERSON> hesabı"),
        ("it is for will hill", "it is for <PERSON>"),
        ("thanks will", "thanks <PERSON>"),
        ("forwarded to hill yesterday", "forwarded to <PERSON> yesterday"),
        ("`cat whill.log`", "`cat <USER>.log`"),
        ("`use northwindprod`", "`use <ORGANIZATION>`"),
        ("moonbeam is locked", "<USER> is locked"),
        ("the blue-ocean-logistics bucket", "the <ORGANIZATION> bucket"),
        ("QUILLON_API_URL is unset", "<ORGANIZATION>_API_URL is unset"),
        ("customer 17 and kx-blue", "customer <ID> and <ID>"),
    ],
)
def test_what_the_ticket_names_goes_in_any_form(anonymizer, text, scrubbed):
    assert anonymizer.scrub(text, CUSTOMER).text == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        "It will work. Will it sync? Mark as read, then mark the folder.",
        "Contact Support, and the team sends a blue cable.",
        "Java 17 fails with imap.gmail.com on Linux.",
    ],
)
def test_ordinary_uses_of_the_same_words_stay(anonymizer, text):
    assert anonymizer.scrub(text, CUSTOMER).text == text


def test_a_keep_term_spares_a_brand_but_no_person(anonymizer):
    agents = Identity(names=("Quillon Support", "Travis Reed"))
    rules = Rules(keep_terms=("Quillon", "Travis"))
    assert anonymizer.scrub("Travis reset Quillon", agents, rules).text == "<PERSON> reset Quillon"
