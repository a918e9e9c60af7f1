"""Reads a ticket with one call, or a long one in parts."""

import hashlib
import textwrap
from collections import OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from anonymization import mask_contacts
from memory_service.llm import LlmEndpoint
from memory_service.tickets.transcript import Extraction, Transcript, Turn
from workers.extraction.llm.client import TIMEOUT_SECONDS, BadAnswer, LlmClient, PromptTooLarge
from workers.extraction.llm.evidence import confirming_message, supported_facts, supported_fix
from workers.extraction.llm.prompt import CitedFact, CitedFix, Excerpt, Findings, messages_for

# Groq's free tier allows 8,000 tokens a minute, and counts the room asked for the answer.
_PART_CHARACTERS = 12_000
_ROOM = 1600
_SMALLEST_PART = 1500
_SMALLEST_ROOM = 600
_BAD_ANSWERS = 2
_MESSAGE_OVERHEAD = 50
_PAUSED_TICKETS = 16


@dataclass
class _Progress:
    unread: deque[Excerpt]
    characters: int = _PART_CHARACTERS
    room: int = _ROOM
    last_read: int = 0
    facts: list[CitedFact] = field(default_factory=list)
    fix: CitedFix | None = None
    tokens: int = 0


class LlmReader:
    def __init__(self, endpoint: LlmEndpoint, timeout: float = TIMEOUT_SECONDS) -> None:
        self._client = LlmClient(endpoint, timeout)
        # A thread longer than a minute's allowance would never finish if each try began anew.
        self._paused: OrderedDict[bytes, _Progress] = OrderedDict()

    def read(self, transcript: Transcript) -> Extraction:
        turns = [replace(turn, text=mask_contacts(turn.text)) for turn in transcript.turns]
        subject = mask_contacts(transcript.subject)
        key = hashlib.sha256(repr(transcript).encode()).digest()
        progress = self._paused.pop(key, None) or _Progress(_excerpts(turns))
        try:
            while progress.unread:
                self._read_part(progress, subject, turns)
        finally:
            if progress.unread and progress.last_read:
                self._paused[key] = progress
                if len(self._paused) > _PAUSED_TICKETS:
                    self._paused.popitem(last=False)
        fix = supported_fix(progress.fix, turns, subject) if progress.fix else None
        return Extraction(tuple(supported_facts(progress.facts, turns)), fix, progress.tokens)

    def _read_part(self, progress: _Progress, subject: str, turns: Sequence[Turn]) -> None:
        findings, part = self._ask_until_it_fits(progress, subject, turns)
        progress.facts += findings.facts
        # Each part is shown the fix so far, so the last one has the last word on it.
        progress.fix = findings.fix
        progress.last_read = part[-1].number
        for _ in part:
            progress.unread.popleft()

    def _ask_until_it_fits(
        self, progress: _Progress, subject: str, turns: Sequence[Turn]
    ) -> tuple[Findings, list[Excerpt]]:
        bad_answers = 0
        while True:
            part = _next_part(progress)
            messages = messages_for(subject, _joined([*_reminders(progress, turns), *part]))
            try:
                findings, tokens = self._client.ask(messages, progress.room)
            except PromptTooLarge:
                if progress.characters <= _SMALLEST_PART and progress.room <= _SMALLEST_ROOM:
                    raise
                progress.characters = max(_size(part) // 2, _SMALLEST_PART)
                progress.room = max(progress.room // 2, _SMALLEST_ROOM)
            except BadAnswer as bad:
                progress.tokens += bad.tokens
                bad_answers += 1
                if bad_answers > _BAD_ANSWERS:
                    raise
                progress.characters = max(_size(part) // 2, _SMALLEST_PART)
                progress.room += _ROOM // 2
            else:
                progress.tokens += tokens
                return findings, part


def _excerpts(turns: Sequence[Turn]) -> deque[Excerpt]:
    """Pieces small enough for the smallest part, cut between words."""
    cutter = textwrap.TextWrapper(
        _SMALLEST_PART - _MESSAGE_OVERHEAD,
        expand_tabs=False,
        replace_whitespace=False,
        drop_whitespace=False,
        break_on_hyphens=False,
    )
    return deque(
        Excerpt(number, turn.role, piece)
        for number, turn in enumerate(turns, 1)
        for piece in cutter.wrap(turn.text)
    )


def _next_part(progress: _Progress) -> list[Excerpt]:
    part, left = [], progress.characters
    for excerpt in progress.unread:
        left -= _size([excerpt])
        if left < 0:
            break
        part.append(excerpt)
    return part


def _reminders(progress: _Progress, turns: Sequence[Turn]) -> list[Excerpt]:
    """What a later part needs of the earlier ones: the problem, the fix so far, the last word."""
    if not progress.last_read:
        return []
    numbers: set[int | None] = {1, progress.last_read}
    if progress.fix:
        numbers |= {progress.fix.message, confirming_message(progress.fix, turns)}
    share = progress.characters // 8
    reminders = []
    for number in sorted(n for n in numbers if n and 1 <= n <= progress.last_read):
        turn = turns[number - 1]
        is_fix = progress.fix and progress.fix.message == number
        start = turn.text.find(progress.fix.evidence) if progress.fix and is_fix else 0
        start = max(0, start - share // 2)
        reminders.append(Excerpt(number, turn.role, f"{turn.text[start : start + share]}\n"))
    return reminders


def _joined(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    joined: list[Excerpt] = []
    for excerpt in excerpts:
        if joined and joined[-1].number == excerpt.number:
            joined[-1] = replace(excerpt, text=joined[-1].text + excerpt.text)
        else:
            joined.append(excerpt)
    return joined


def _size(excerpts: Sequence[Excerpt]) -> int:
    return sum(len(excerpt.text) + _MESSAGE_OVERHEAD for excerpt in excerpts)
