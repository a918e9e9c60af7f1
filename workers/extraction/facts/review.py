"""The rules for facts that follow either extractor."""

import re
from collections.abc import Iterable
from functools import cache

from anonymization.spelling import fold
from memory_service.encoder import Encoder
from memory_service.recall.keywords import words
from memory_service.tickets.transcript import FactClaim, Transcript, Turn
from workers.extraction.fixes.instructions import gives_known_order, instructs_model
from workers.extraction.sentences import sentences

MAX_FACTS = 100
MAX_FACT_CHARACTERS = 100
_NAME_PART = re.compile(r"[^\W_]+")
_PLACEHOLDER = re.compile(r"<[A-Z_]+>")


def review_facts(
    claims: Iterable[FactClaim], transcript: Transcript, encoder: Encoder
) -> tuple[FactClaim, ...]:
    """The customer's own claims in their order, each once. Past the limit, the newest stay."""
    by_customer = _by_requester(transcript)
    kept: list[FactClaim] = []
    held: dict[str, str] = {}
    for claim in claims:
        if claim.message_id not in by_customer or not _is_fit_to_show(claim.text):
            continue
        if claim.ended:
            # An end reaches slots other than its own, so any of them may be said anew.
            held.clear()
        elif claim.slot in held and claim.value in ("", held[claim.slot]):
            continue
        else:
            if held.get(claim.slot) == "":
                # "Uses Node" says nothing beside "Runs Node 18".
                kept = [one for one in kept if one.ended or one.value or one.slot != claim.slot]
            held[claim.slot] = claim.value
        kept.append(claim)
    newest = kept[-MAX_FACTS:]
    texts = {turn.id: turn.text for turn in transcript.turns}
    said = cache(lambda message_id: [(s, set(words(s))) for s in sentences(texts[message_id])])

    def is_order(claim: FactClaim) -> bool:
        """An order is no fact, and neither is a piece of one."""
        terms = set(words(claim.text))
        source, _ = max(
            said(claim.message_id), key=lambda one: len(one[1] & terms), default=("", 0)
        )
        return instructs_model(claim.text, encoder) or gives_known_order(source)

    return tuple(claim for claim in newest if claim.ended or not is_order(claim))


def _by_requester(transcript: Transcript) -> set[str]:
    """Someone who was copied in writes in the customer's role too, but about themselves."""
    turns = [turn for turn in transcript.turns if turn.role == "customer"]
    requester = _name_parts(turns[0]) if turns else set()
    return {
        turn.id
        for turn in turns
        if not (requester and (author := _name_parts(turn)) and author.isdisjoint(requester))
    }


def _name_parts(turn: Turn) -> set[str]:
    """One person may appear as "Ada Brook" and as "ada.brook@shop.example"."""
    return set(_NAME_PART.findall(fold(turn.author or "").partition("@")[0]))


def _is_fit_to_show(text: str) -> bool:
    return len(text) <= MAX_FACT_CHARACTERS and not _PLACEHOLDER.search(text)
