"""The last look, which needs no detector to have fired: can each remaining word be vouched for?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from anonymization.findings import Finding, Stretches
from anonymization.spelling import fold, parts
from anonymization.words.lexicon import lexicon
from anonymization.words.likeness import Likeness
from anonymization.words.reading import Word, find_commands, read_words

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]{2}", regex.V1)


@dataclass(frozen=True)
class Suspects:
    likeness: Callable[[str], Likeness]

    def to_mask(self, text: str, sheltered: Stretches) -> Iterator[Finding]:
        """Unknown words in prose, and clear names inside identifiers, paths and file names."""
        commands = find_commands(text)
        for word in _open_words(text, sheltered):
            if not word.is_plain:
                yield from self._names_within(word)
            if not commands.covers(word.start, word.end):
                for start, end in self._unknown_parts(word, in_command=False):
                    yield Finding("REDACTED", start, end)

    def in_commands(self, text: str, sheltered: Stretches) -> Iterator[str]:
        """Unknown words that can't be masked without breaking a fix, so an admin must decide."""
        commands = find_commands(text)
        for word in _open_words(text, sheltered):
            if commands.covers(word.start, word.end):
                for start, end in self._unknown_parts(word, in_command=True):
                    if not sheltered.covers(start, end):
                        yield text[start:end]

    def _names_within(self, word: Word) -> Iterator[Finding]:
        """One clear name, or two names that are also words, as in `will_brown.pdf`."""
        pieces, known = parts(word.text), lexicon()
        folded = [fold(piece[0]) for piece in pieces]
        listed = [len(name) > 2 and name in known.home_names for name in folded]
        clear = [self._is_clear_name(name) for name in folded]
        for at, piece in enumerate(pieces):
            beside_a_name = any(clear[max(at - 1, 0) : at] + clear[at + 1 : at + 2])
            fits = listed[at] or not (known.is_known(folded[at]) or len(folded[at]) < 4)
            if clear[at] or (beside_a_name and fits):
                yield Finding("PERSON", word.start + piece.start(), word.start + piece.end())

    def _is_clear_name(self, word: str) -> bool:
        known = lexicon()
        if word not in known.names or word in known.namesakes or known.is_common(word):
            return False
        if word in known.english:
            return (
                word in known.home_names
                and known.english[word] > 2
                and self.likeness(word).name > 0.9
            )
        if word in known.home_names:
            return len(word) > 3 or (len(word) == 3 and self.likeness(word).name > 0.9)
        return len(word) > 4 and self.likeness(word).name > 0.85

    def _unknown_parts(self, word: Word, *, in_command: bool) -> Iterator[tuple[int, int]]:
        for piece in parts(word.text):
            if self._is_suspect(piece[0], in_command=in_command, alone=word.is_plain):
                yield word.start + piece.start(), word.start + piece.end()

    def _is_suspect(self, written: str, *, in_command: bool, alone: bool) -> bool:
        word, known = fold(written), lexicon()
        if known.is_known(word) or word in known.turkish or word in known.foreign:
            return False
        if _OTHER_SCRIPT.search(written):
            return True
        if len(word) < 5 or word in known.namesakes:
            return False
        if max(known.zipf(written, "en"), known.zipf(written, "tr")) > 2.5 and not in_command:
            return False
        if known.is_inflected_turkish(word) or known.is_derived(word) or known.is_typo(word):
            return False
        likeness = self.likeness(word)
        if known.is_compound(word) or written.isupper():
            # Constants and error codes are written in capitals.
            return likeness.name > (0.9 if written.isupper() else 0.6)
        if in_command:
            return likeness.software < 0.97
        return likeness.software < (0.85 if alone else 0.5) and likeness.ordinary < 0.9


def _open_words(text: str, sheltered: Stretches) -> Iterator[Word]:
    for word in read_words(text):
        if not (word.is_placeholder or sheltered.covers(word.start, word.end)):
            yield word
