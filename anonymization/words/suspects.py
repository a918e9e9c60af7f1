"""The last look, which needs no detector to have fired: can each remaining word be vouched for?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from anonymization.findings import Finding, Stretches
from anonymization.spelling import fold, parts
from anonymization.words.cues import NAMES_IN_CODE
from anonymization.words.lexicon import lexicon
from anonymization.words.likeness import Likeness
from anonymization.words.products import names_a_product
from anonymization.words.reading import Word, find_commands, read_words

_HANDLE = regex.compile(r"(?<![a-z\d])(?P<letters>[a-z]{3,30}+)(?P<digits>\d{2,4})?(?![a-z\d])")
_BRANDED = regex.compile(r"(?P<stem>\p{Lu}\p{Ll}+)(?:DB|JS|MQ|OS|S?QL)(?=(?:\d\w?)?$)")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]{2}", regex.V1)


@dataclass(frozen=True)
class Suspects:
    likeness: Callable[[str], Likeness]

    def to_mask(self, text: str, sheltered: Stretches) -> Iterator[Finding]:
        """Unknown words in prose, and clear names anywhere, even in identifiers and paths."""
        commands = find_commands(text)
        for word in _open_words(text, sheltered):
            yield from self._names_within(word)
            for piece in _HANDLE.finditer(word.folded):
                if self._is_handle(piece["letters"], numbered=bool(piece["digits"])):
                    yield Finding("USER", word.start + piece.start(), word.start + piece.end())
            if not commands.covers(word.start, word.end):
                for start, end in self._unknown_parts(word, in_command=False):
                    yield Finding("REDACTED", start, end)

    def in_commands(self, text: str, sheltered: Stretches) -> Iterator[tuple[int, int]]:
        """Unknown words that can't be masked without breaking a fix, so an admin must decide."""
        commands = find_commands(text)
        for word in _open_words(text, sheltered):
            if commands.covers(word.start, word.end):
                for start, end in self._unknown_parts(word, in_command=True):
                    if not sheltered.covers(start, end):
                        yield start, end

    def _names_within(self, word: Word) -> Iterator[Finding]:
        """A word that can only be a name, with its neighbours: `will_nguyen.pdf`."""
        pieces, known = parts(word.text), lexicon()
        folded = [fold(piece[0]) for piece in pieces]
        listed = [len(name) > 2 and name in known.home_names for name in folded]
        clear = [self._is_clear_name(name) for name in folded]
        for at, (first, last) in enumerate(pairwise(folded)):
            if _is_full_name(first, last):
                clear[at] = True
        for at, piece in enumerate(pieces):
            beside_a_name = any(clear[max(at - 1, 0) : at] + clear[at + 1 : at + 2])
            fits = listed[at] or not (known.is_known(folded[at]) or len(folded[at]) < 4)
            if clear[at] or (beside_a_name and fits):
                yield Finding("PERSON", word.start + piece.start(), word.start + piece.end())

    def _is_handle(self, letters: str, *, numbered: bool) -> bool:
        """Logins are built from names: dana88, obrown, kadersezer."""
        known = lexicon()
        if letters in known.namesakes or letters in known.software or letters in NAMES_IN_CODE:
            return False
        if letters in known.home_names:
            return numbered and self.likeness(letters).name > 0.5
        if known.is_ordinary(letters) or letters in known.foreign:
            return False
        splits = ((letters[:cut], letters[cut:]) for cut in range(1, len(letters) - 3))
        return any(
            (len(head) == 1 or (len(head) > 2 and head in known.home_names))
            and (tail in known.home_names or (len(tail) > 4 and self._is_clear_name(tail)))
            and (
                self.likeness(letters).name > 0.4
                or not (known.is_common(tail) or known.is_typo(letters))
            )
            for head, tail in splits
        )

    def _is_clear_name(self, word: str) -> bool:
        known = lexicon()
        if word not in known.names or word in known.namesakes or known.is_common(word):
            return False
        if word in known.foreign or word in NAMES_IN_CODE or known.turkish.get(word, 4) < 2:
            return False
        if word in known.english:
            return (
                word in known.home_names
                and known.english[word] > 2
                and self.likeness(word).name > 0.9
            )
        if word in known.home_names:
            return len(word) > 2 and self.likeness(word).name > (0.5 if len(word) > 4 else 0.9)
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
        return likeness.name > 0.04 and likeness.software < (0.85 if alone else 0.5)


def _is_full_name(first: str, last: str) -> bool:
    """Two listed names in a row, unless both read as code, like `max_price`."""
    known = lexicon()
    if (
        first not in known.first_names
        or last not in known.home_names
        or min(len(first), len(last)) < 3
    ):
        return False
    if any(name in known.software or name in NAMES_IN_CODE for name in (first, last)):
        return False
    return any(known.english.get(name, 4) > 2 for name in (first, last))


def _is_branded(written: str) -> bool:
    """MariaDB and ArangoDB are software, though their first halves are names."""
    brand, known = _BRANDED.match(written), lexicon()
    return brand is not None and (
        fold(brand[0]) in known.software or fold(brand["stem"]) not in known.home_names
    )


def _open_words(text: str, sheltered: Stretches) -> Iterator[Word]:
    known = lexicon()
    words = read_words(text)
    for at, word in enumerate(words):
        vouched_for = (
            (word.folded in known.english and word.folded not in known.names)
            or _is_branded(word.text)
            or (word.is_plain and names_a_product(words, at))
        )
        if not (vouched_for or word.is_placeholder or sheltered.covers(word.start, word.end)):
            yield word
