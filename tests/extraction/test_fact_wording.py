import pytest

from training.facts.examples import parse
from workers.extraction.facts.slots import to_claims
from workers.extraction.facts.vetting import vetted
from workers.extraction.facts.wording import statements


def worded(line):
    text, marks = parse(line)
    claims = to_claims(statements(text, vetted(text, marks)), "0")
    return [f"ends {claim.slot}" if claim.ended else claim.text for claim in claims]


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("I got a new {has|iPad Air}", ["Has an iPad Air"]),
        ("We {does|supply school uniforms}", ["Supplies school uniforms"]),
        ("a {team|twelve-person} studio", ["Team of 12"]),
        ("in {place|Toronto}, {place|Canada}", ["Based in Toronto"]),
        ("I pay by {payment|card now}", ["Pays by card"]),
        ("we are on {plan|Slack}", ["Uses Slack"]),
        ("we are on the {plan|Teams} plan", ["On the Teams plan"]),
        ("As I said we use {uses|Vite}", ["Uses Vite"]),
        ("He says so, but we use {uses|Vite}", ["Uses Vite"]),
        ("just {contact|ring} me", ["Prefers contact by phone (ring)"]),
        ("{uses|Stripe} for {as|billing} and {uses|Okta}", ["Uses Stripe (billing)", "Uses Okta"]),
        ("my {as|bank} is {uses!|Monzo}", ["ends bank", "Uses Monzo (bank)"]),
        ("{uses!|Bun}, not {uses-|Deno}", ["ends deno", "Uses Bun"]),
        ("from {uses-|Node 18} to {version!|22}", ["ends node", "Uses Node 22"]),
        ("{version|v4.2} on {uses|Windows 11}", ["Runs version 4.2", "Uses Windows 11"]),
        ("{uses|Windows 11}, app {version|4.2}", ["Uses Windows 11", "Runs version 4.2"]),
    ],
)
def test_marks_are_worded_as_short_facts(line, facts):
    assert worded(line) == facts


@pytest.mark.parametrize(
    "line",
    [
        "Sales told us we have the {plan|Gold} plan",
        "a {team|great} team",
        "the {version|latest} one",
        "I'm {is|allergic to} it",
        "I {does|ride} it",
        "a {has|2021} model",
        "my {as|phone} is slow",
    ],
)
def test_a_mark_that_says_nothing_gives_no_fact(line):
    assert worded(line) == []
