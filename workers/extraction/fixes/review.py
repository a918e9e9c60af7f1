"""The rules that follow either extractor."""

from dataclasses import replace

from memory_service.encoder import Encoder
from memory_service.tickets.transcript import Fix, Transcript


def review_fix(fix: Fix, transcript: Transcript, encoder: Encoder) -> Fix | None:
    """The fix with any reasons to hold it, or None if it is of no use to other customers."""
    if len(fix.solution.split()) < 3:
        return None
    if not any(turn.role == "agent" and turn.id in fix.message_ids for turn in transcript.turns):
        return replace(fix, hold_reasons=("Only the customer wrote this fix.",))
    return fix
