"""One ticket to its drafts: clean, extract, anonymize, embed."""

from dataclasses import asdict

from memory_service.bootstrap import Core
from memory_service.encoder import pack
from memory_service.recall.passages import embed_passages, split_passages
from memory_service.resolutions.wording import identity_in
from memory_service.tickets.drafts import Drafts, FixDraft
from memory_service.tickets.schemas import Message, Ticket
from memory_service.tickets.transcript import Fix, Transcript
from workers.cleaning import clean
from workers.extraction import Extractor

UNTRUSTED = "The ticket came from a key that is confined to one customer."
REVIEW_ALL = "Every entry is held for review."


def draft(ticket: Ticket, core: Core, extractor: Extractor, *, trusted: bool) -> Drafts:
    transcript = clean(ticket)
    if not transcript.turns:
        return Drafts(cleaned=None, passages=[], claims=[], fix=None, llm_tokens=0)
    found = extractor.extract(transcript)
    passages = split_passages(transcript, core.encoder)
    vectors = embed_passages(transcript.subject, passages, core.encoder)
    return Drafts(
        cleaned=_as_ticket(transcript, ticket),
        passages=list(zip(passages, vectors, strict=True)),
        claims=[(claim, pack(core.encoder.document(claim.text))) for claim in found.facts],
        fix=_anonymized(found.fix, ticket, core, trusted=trusted) if found.fix else None,
        llm_tokens=found.llm_tokens,
    )


def _anonymized(fix: Fix, ticket: Ticket, core: Core, *, trusted: bool) -> FixDraft:
    reasons = list(fix.hold_reasons)
    if not trusted:
        # Such a key can write both sides of a conversation.
        reasons.append(UNTRUSTED)
    if core.settings.review_all:
        reasons.append(REVIEW_ALL)
    wording = core.scrubber.wording(fix.problem, fix.solution, identity_in(ticket))
    return FixDraft(wording, fix.message_ids, fix.confirmed and trusted, reasons)


def _as_ticket(transcript: Transcript, received: Ticket) -> Ticket:
    # Cleaning adds marks, which must not push a ticket at the size limit over it.
    messages = [Message.model_construct(**asdict(turn)) for turn in transcript.turns]
    return received.model_copy(update={"subject": transcript.subject, "messages": messages})
