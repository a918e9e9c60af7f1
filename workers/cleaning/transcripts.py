"""Cleaning a whole ticket."""

import re

from anonymization import mask_secrets
from memory_service.recall.quoting import CLOSING, OPENING
from memory_service.tickets.schemas import Ticket
from memory_service.tickets.transcript import Transcript, Turn
from workers.cleaning.markup import html_to_text, is_html
from workers.cleaning.quotes import Said, drop_quotes
from workers.cleaning.signatures import drop_signature

# Zero-width marks and control codes could hide a secret from its pattern.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff]")
# Mail passed on undecoded has its long lines broken at column 76 with an equals sign.
_SOFT_BREAK = re.compile(r"^((?=.{0,70} ).{72,75})=\r?\n", re.MULTILINE)
_CONTEXT_OPENING = re.compile(r"\s{0,4}".join(map(re.escape, OPENING.split())))
_BLANK_LINES = re.compile(r"\n{3,}")


def clean(ticket: Ticket) -> Transcript:
    """The public customer and agent messages as plain text, with secrets masked."""
    turns = []
    said = Said()
    for position, message in enumerate(ticket.messages):
        if message.role == "system" or message.role == "tool":
            said.add(message.text)
            continue
        text = _new_text(message.text, said)
        said.add(text)
        if text and not message.private:
            turn_id = message.id or str(position)
            turns.append(Turn(turn_id, message.role, text, message.author, message.at))
    subject = mask_secrets(" ".join(_visible(ticket.subject or "").split()))
    return Transcript(tuple(turns), subject, ticket.outcome)


def _new_text(message: str, said: Said) -> str:
    text = _without_context(_visible(html_to_text(message) if is_html(message) else message))
    text = _SOFT_BREAK.sub(r"\1", text)
    lines = drop_signature(drop_quotes([line.rstrip() for line in text.splitlines()], said))
    return mask_secrets(_BLANK_LINES.sub("\n\n", "\n".join(lines)).strip())


def _without_context(text: str) -> str:
    """Drop context that we served: learning from it would confirm our own words."""
    own, *pasted = _CONTEXT_OPENING.split(text)
    return own + "".join(part.partition(CLOSING)[2] for part in pasted)


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", text).replace("\xa0", " ")
