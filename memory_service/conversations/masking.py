"""Masks a context on its way to the LLM, without scanning the same memories on every turn."""

import re

from anonymization import mask_contacts

_MAX_REMEMBERED = 50_000
# A memory of several lines goes on after "> ".
_BETWEEN_MEMORIES = re.compile(r"\n(?!> )")


class ContextMasker:
    def __init__(self) -> None:
        # Hashes only, so that no text outlives its erasure here.
        self._clean: set[int] = set()

    def mask(self, context: str) -> str:
        memories = _BETWEEN_MEMORIES.split(context)
        unseen = [memory for memory in memories if hash(memory) not in self._clean]
        if not unseen:
            return context
        scanned = _BETWEEN_MEMORIES.split(mask_contacts("\n".join(unseen)))
        if len(scanned) != len(unseen):
            # Something that was masked ran from one memory into the next.
            return mask_contacts(context)
        masked = dict(zip(unseen, scanned, strict=True))
        if len(self._clean) > _MAX_REMEMBERED:
            self._clean.clear()
        self._clean.update(hash(memory) for memory, after in masked.items() if memory == after)
        return "\n".join(masked.get(memory, memory) for memory in memories)
