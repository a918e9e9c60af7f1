import html
import random

import pytest

from memory_service.recall.quoting import CLOSING, OPENING
from memory_service.tickets.schemas import Ticket
from tests.support.tickets import ticket
from workers.cleaning import clean

OLD = "We use CentOS 7 on our side."
HEADER = "From: Desk <desk@x.example>\nSent: 6 April 2026 09:00\nTo: Ada\nSubject: Help"
CONTEXT = f"{OPENING}\nFacts\n3 Mar 2026> Runs Node 18\n{CLOSING}"


def cleaned(*texts, **fields):
    return clean(Ticket.model_validate(ticket("t", "c", *texts, **fields)))


def last_text(*texts):
    return cleaned(*texts).turns[-1].text


@pytest.mark.parametrize(
    "tail",
    [
        f"On Mon, 6 Apr 2026 at 09:00, Desk <desk@x.example> wrote:\n> {OLD}",
        f"On Mon, 6 Apr 2026 at 09:00, Desk <\ndesk@x.example> wrote:\n\n> {OLD}",
        f"On 6 Apr 2026, at 09:00, Desk wrote:\n\n{OLD}",
        f"Am 06.04.2026 um 09:00 schrieb Desk <desk@x.example>:\n> {OLD}",
        f"Destek <desk@x.example>, 6 Nis 2026 Pzt, 09:00 tarihinde şunu yazdı:\n> {OLD}",
        f"________________________________\n{HEADER}\n\n{OLD}",
        f"Kimden: Destek <desk@x.example>\nTarih: 6 Nisan 2026\nKime: Ada\nKonu: Yardım\n\n{OLD}",
        f"-----Original Message-----\n{OLD}",
        f"##- Please type your reply above this line -##\n{OLD}",
        f"> {OLD}",
        "-- \nAda Byron\nWe build engines for everyone.",
        "Kind regards,\nAda Byron\nHead of Engines | Example Ltd\n+44 20 7946 0000",
        "Saygılarımla,\nAda Yılmaz",
        "Sent from my iPhone",
        "iPhone'umdan gönderildi",
        "This email is confidential and meant for its addressee.\nDelete it otherwise.",
        CONTEXT,
        CONTEXT.removesuffix(CLOSING),
    ],
)
def test_only_the_new_text_is_kept(tail):
    assert last_text(f"We run Debian 12.\n\n{tail}") == "We run Debian 12."


@pytest.mark.parametrize(
    "text",
    [
        "Thanks,\nthat fixed it.",
        "Hello,\nThank you, the export works again.",
        "On Monday 2 March 2026 the job wrote:\nDisk full",
        "Run this:\n\n    make clean\n    make all\n\n- then restart\n- and check",
        "```\n> npm run build\n--\nFrom: a\n```\nIt stops there.",
        f"The bounce has these headers:\n{HEADER}\n\nWhy is it refused?",
        "Sent from my account, the mail never arrives.",
        "The page is blank.\n\nI'm not the intended recipient of these invoices.",
        "Needs version\n>= 3.2",
        "Use this query.\n--\nselect 1;\nIt returns nothing.\nWhy?",
    ],
)
def test_new_text_is_left_alone(text):
    assert last_text(text) == text


def test_inline_replies_are_kept():
    mail = "On 6 Apr 2026, Desk wrote:\n> Which OS?\nDebian 12.\n> Which shell?\nFish."
    assert last_text(mail).split() == ["Debian", "12.", "Fish."]


def test_a_postscript_outlives_the_signature():
    mail = "It crashes.\n\nBest regards,\nAda\n\nPS: only on Debian 12"
    assert last_text(mail) == "It crashes.\n\nPS: only on Debian 12"


def test_a_quoted_error_is_kept():
    assert last_text("I get this:\n> No space left") == "I get this:\nNo space left"


def test_a_forum_quote_is_dropped():
    post = f"<p>Desk <a href='#1'>said</a></p><blockquote>{OLD}</blockquote><p>Not here.</p>"
    assert last_text(post) == "Not here."


def test_a_quotation_is_known_by_its_words():
    post = f"<p>You told me:</p><blockquote>{OLD}</blockquote><p>We don't.</p>"
    assert "CentOS" not in last_text("Which OS?", OLD, post)


def test_context_pasted_into_an_editor_is_dropped():
    pasted = "".join(f"<p>{html.escape(line)}</p>" for line in CONTEXT.splitlines())
    assert last_text(f"{pasted}<p>Any news?</p>") == "Any news?"


def test_only_public_words_of_people_become_turns():
    messages = [
        {"role": "system", "text": "Be kind."},
        {"role": "customer", "text": "It broke."},
        {"role": "agent", "text": "Churn risk.", "private": True},
        {"role": "tool", "text": "{}"},
        {"role": "agent", "text": "<p> </p>"},
        {"role": "agent", "text": "Restart it."},
    ]
    turns = clean(Ticket(id="t", customer={"id": "c"}, messages=messages)).turns
    assert [(turn.id, turn.text) for turn in turns] == [("1", "It broke."), ("5", "Restart it.")]


def test_secrets_are_masked_in_turns_and_subject():
    secret = "Maple!" + "7731q"
    transcript = cleaned(
        f"<p>My pass\u200bword is <b>{secret}</b></p>", subject=f"password: {secret}"
    )
    assert secret not in transcript.turns[0].text + transcript.subject


def test_any_mixture_of_markup_keeps_its_opening_words():
    pieces = ["<p>", "</p>", "<pre>", "</li>", "<a href=", "<!--", "<![", "&#", "```", "\n", "\n\n"]
    pieces += ["> ", "--", "Thanks,", "Ada", HEADER, "On 1/2 Ada wrote:", CLOSING, "<br>", ":", " "]
    chance = random.Random(0)
    for _ in range(300):
        text = "It broke today.\n" + "".join(chance.choices(pieces, k=chance.randrange(25)))
        assert last_text(text).startswith("It broke today.")


def test_every_quotation_of_an_inline_reply_is_dropped():
    mail = f"> Which proxy?\n\nTraefik.\n\n> {OLD} And you?\n\nDebian 12."
    assert last_text(mail).split() == ["Traefik.", "Debian", "12."]
