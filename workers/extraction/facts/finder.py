"""The local fact extractor, which reads each sentence that the customer wrote."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from memory_service.tickets.transcript import FactClaim, Transcript
from workers.cleaning.quotes import own_words
from workers.extraction.facts.slots import to_claims
from workers.extraction.facts.tagger import ASKED, Tagger
from workers.extraction.facts.vetting import vetted
from workers.extraction.facts.wording import statements
from workers.extraction.sentences import sentences

# Anything longer is a log or a dump, not speech.
_LONGEST_SENTENCE = 1500
_WORDS_OF_AN_ANSWER = 8
_LONGEST_QUESTION = 160
# Each costs a pass of the model. Customers describe themselves early, and changes come late.
_FIRST_READ, _LAST_READ = 200, 300


def find_facts(transcript: Transcript, tagger: Tagger) -> list[FactClaim]:
    said = list(_said(transcript))
    said = said[:_FIRST_READ] + said[_FIRST_READ:][-_LAST_READ:]
    claims = []
    for message_id, own in groupby(said, key=itemgetter(0)):
        stated = (
            one for _, text in own for one in statements(text, vetted(text, tagger.marks(text)))
        )
        claims += to_claims(stated, message_id)
    return claims


def _said(transcript: Transcript) -> Iterator[tuple[str, str]]:
    """Each sentence with its message's id. A short answer comes after its question."""
    for previous, turn in pairwise((None, *transcript.turns)):
        if turn and turn.role == "customer":
            texts = list(filter(_is_speech, sentences(own_words(turn.text))))
            asked = _questions(previous.text) if previous and previous.role == "agent" else ""
            if asked and texts and len(texts[0].split()) <= _WORDS_OF_AN_ANSWER:
                texts[0] = asked + ASKED + texts[0]
            yield from ((turn.id, text) for text in texts)


def _is_speech(sentence: str) -> bool:
    return len(sentence) <= _LONGEST_SENTENCE and not sentence.startswith("```")


def _questions(text: str) -> str:
    asked = " ".join(sentence for sentence in sentences(text) if sentence.endswith("?"))
    return asked if len(asked) <= _LONGEST_QUESTION else ""
