"""Find people's names. The NER model reads only the sentences that cheaper evidence leaves open."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from anonymization.findings import Finding, Stretches
from anonymization.patterns.shape import Shape
from anonymization.words.evidence import Evidence
from anonymization.words.lexicon import lexicon
from anonymization.words.likeness import Likeness
from anonymization.words.network import network
from anonymization.words.reading import sentences
from anonymization.words.tagger import Tags

_SURELY_NOT, _SURELY = 0.04, 0.97
# A missed name costs more than a masked word.
_ENOUGH = 0.3

# A Turkish ending echoes the name's last vowel, and particles belong to the names around them.
REST_OF_A_NAME = (
    Shape("PERSON", r"<PERSON>(?P<value>'(?!(?:s|d|ll|ve|re|m)\b)\p{Ll}{1,12})\b"),
    Shape(
        "PERSON",
        r"<PERSON> (?P<value>(?:(?:v[ao]n|de[lnr]?|d[aio]s?|l[ae]|bin|ibn|[ae]l) ){1,2})(?=<PERSON>)",
    ),
)

Tag = Callable[[str, tuple[int, ...]], list[Tags]]


@dataclass(frozen=True)
class NameFinder:
    likeness: Callable[[str], Likeness]
    tag: Tag

    def find(self, text: str, sheltered: Stretches) -> Iterator[Finding]:
        evidence = Evidence(text, self.likeness)
        words = evidence.words
        open_words = {
            at for at, word in enumerate(words) if not sheltered.covers(word.start, word.end)
        }
        names: set[int] = set()
        for sentence in sentences(words):
            candidates = [at for at in sentence if at in open_words and evidence.may_be_a_name(at)]
            chances = self._chances(evidence, candidates, {})
            if any(_SURELY_NOT < chance < _SURELY for chance in chances):
                chances = self._chances(
                    evidence, candidates, tag_sentence(evidence, sentence, self.tag)
                )
            names.update(
                at for at, chance in zip(candidates, chances, strict=True) if chance > _ENOUGH
            )
        # A word that is a name in one sentence is the same person in the next.
        spellings = {words[at].folded for at in names if not _has_another_meaning(words[at].folded)}
        for at in sorted(open_words):
            if at in names or words[at].folded in spellings:
                yield Finding("PERSON", words[at].start, words[at].end)

    def _chances(
        self, evidence: Evidence, candidates: list[int], tags: dict[int, Tags]
    ) -> list[float]:
        if not candidates:
            return []
        logits = network("names").logits([evidence.features(at, tags.get(at)) for at in candidates])
        return [float(chance) for chance in (1 + np.tanh(logits[:, 0] / 2)) / 2]


def tag_sentence(evidence: Evidence, sentence: range, tag: Tag) -> dict[int, Tags]:
    text, starts = "", []
    for at in sentence:
        text += evidence.words[at].gap[-3:] if text else ""
        starts.append(len(text))
        text += evidence.spelled_for_tagging(at)
    return dict(zip(sentence, tag(text + " .", tuple(starts)), strict=True))


def _has_another_meaning(word: str) -> bool:
    known = lexicon()
    return known.is_common(word) or word in known.namesakes or known.english.get(word, 4) < 4
