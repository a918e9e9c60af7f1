"""The local fact extractor: grammar proposes statements, and a fitted model judges them."""

from collections.abc import Iterator
from itertools import islice, pairwise

from memory_service.encoder import Encoder
from memory_service.tickets.transcript import FactClaim, Transcript, Turn
from workers.extraction.facts.answers import spell_out_answer
from workers.extraction.facts.english import read_english
from workers.extraction.facts.judge import Judge
from workers.extraction.facts.phrases import is_name
from workers.extraction.facts.slots import to_claims
from workers.extraction.facts.statement import Statement
from workers.extraction.facts.turkish import read_turkish
from workers.extraction.sentences import sentences

# Anything longer is a log or a dump, not speech.
_LONGEST_SENTENCE = 1500
# Each costs an embedding, and only the newest claims of a ticket are kept anyway.
_MOST_JUDGED = 500


class FactFinder:
    def __init__(self, encoder: Encoder) -> None:
        self._judge = Judge(encoder)

    def find(self, transcript: Transcript) -> list[FactClaim]:
        read = [
            (turn.id, list(self._read(turn, previous)))
            for previous, turn in pairwise((None, *transcript.turns))
            if turn and turn.role == "customer"
        ]
        doubtful = {one.text: None for _, said in read[::-1] for one in said[::-1] if one.doubtful}
        scores = {text: self._judge.durability(text) for text in islice(doubtful, _MOST_JUDGED)}
        claims = []
        for message_id, said in read:
            kept = [one for one in said if not one.doubtful or scores.get(one.text, -1) > _bar(one)]
            claims += to_claims(kept, message_id)
        return claims

    def _read(self, turn: Turn, previous: Turn | None) -> Iterator[Statement]:
        said = sentences(turn.text)
        asked = previous.text if previous and previous.role == "agent" else ""
        if said and (answer := spell_out_answer(asked, said[0])):
            said.insert(0, answer)
        for sentence in said:
            if len(sentence) <= _LONGEST_SENTENCE and not sentence.startswith("```"):
                turkish = list(read_turkish(sentence))
                yield from turkish or read_english(sentence, self._judge.is_place)


def _bar(statement: Statement) -> float:
    """A name that the customer says they use is seldom junk. A common noun often is."""
    is_named = any(map(is_name, statement.value.split()))
    return -0.45 if is_named and not statement.in_passing else 0.25
