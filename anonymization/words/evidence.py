"""What is known about each word of a text, as numbers for the fitted model."""

from collections.abc import Callable
from functools import cache

from anonymization.words import cues
from anonymization.words.lexicon import lexicon, read_terms
from anonymization.words.likeness import Likeness
from anonymization.words.reading import Word, find_headers, read_words, starts_sentence
from anonymization.words.tagger import Tags

_CUES_BEFORE = (
    cues.GREETINGS,
    cues.THANKS,
    cues.TITLES,
    cues.INTRODUCTIONS,
    cues.ROLES,
    cues.DEALINGS,
    cues.PREPOSITIONS,
    cues.PLACES,
    cues.DETERMINERS,
)
_CUES_AFTER = (cues.HONORIFICS, cues.HUMAN_VERBS, cues.THINGS, cues.AFTER_A_VERB)
_PLEASANTRIES = cues.GREETINGS | cues.THANKS
_ANNOUNCES_A_NAME = _PLEASANTRIES | cues.TITLES | cues.INTRODUCTIONS
_BEFORE_A_NOUN = frozenset(("a", "an", "the", "my", "our", "your", "their", "next", "each"))
_NOTHING = Word("", "", 0, "", "\n")
_UNMEASURED = Likeness(0, 0, 0)


class Evidence:
    def __init__(self, text: str, likeness: Callable[[str], Likeness]) -> None:
        self.words = read_words(text)
        self._headers = find_headers(text)
        self._likeness = likeness
        self.may_be_a_name = cache(self._may_be_a_name)
        known = lexicon()
        self._turkish_lead = [
            known.zipf(word.text, "tr") - known.zipf(word.text, "en") for word in self.words
        ]

    def _may_be_a_name(self, at: int) -> bool:
        """False for nearly every word, which spares them the models."""
        word, known = self.words[at], lexicon()
        if (
            word.text.islower()
            and known.english.get(word.folded, 4) < 0
            and word.folded not in known.names
        ):
            return False
        if not word.is_plain or len(word.text) < 2 or "." in word.text or word.ending == "n't":
            return False
        if word.folded in known.products and word.folded not in known.names:
            return False
        bias = self._bias(at)
        if word.folded in _PLEASANTRIES or self._is_code_or_month(at) or self._is_a_noun(at):
            return False
        if word.folded not in known.home_names and self._is_a_label(at):
            return False
        before = self._word(at - 1)
        announced = before.folded in _ANNOUNCES_A_NAME or before.text == "<PERSON>"
        if bias is None or word.folded in known.namesakes:
            is_coined = not (announced or self.is_turkish(at)) and known.is_coined_verb(word.folded)
            return not (is_coined or known.is_mistyped_product(word.folded))
        listed = word.folded in known.names
        is_verb = self._word(at + 1).folded in cues.AFTER_A_VERB and self._word(at + 1).gap == " "
        if (
            is_verb
            and known.is_common(word.folded)
            and not (announced or before.folded in cues.DEALINGS)
        ):
            return False
        if word.text.islower():
            frequency = max(known.zipf(word.text, "en"), known.zipf(word.text, "tr"))
            if frequency > 6 and word.folded not in known.first_names:
                return False
            rare = frequency < 5.5
            home = word.folded in self._local_names(at)
            return bias > 1 or (
                listed
                and (bias > 0 or announced or (rare and home) or self._follows_a_first_name(at))
            )
        if starts_sentence(word) and not listed and not announced:
            return bias > 1
        return True

    def _is_a_noun(self, at: int) -> bool:
        """An everyday word in lower case after an article or possessive: "my bill"."""
        word, known = self.words[at], lexicon()
        is_led = word.gap == " " and self._word(at - 1).folded in _BEFORE_A_NOUN
        if not (is_led and word.text.islower() and word.folded in known.english):
            return False
        return known.english[word.folded] <= 1 or word.folded not in known.home_names

    def _is_a_label(self, at: int) -> bool:
        """Part of a header's name, or a known word for a control: "turn off Eco Standby"."""
        word = self.words[at]
        is_operated = word.gap == " " and self._word(at - 1).folded in cues.CONTROLS
        is_control = is_operated and word.text.istitle() and lexicon().zipf(word.text, "en") > 3
        return is_control or self._headers.covers(word.start, word.end)

    def likeness(self, at: int) -> Likeness:
        if 0 <= at < len(self.words) and self.may_be_a_name(at):
            return self._likeness(self.words[at].folded)
        return _UNMEASURED

    def is_strange_proper_noun(self, at: int) -> bool:
        word, known = self.words[at], lexicon()
        return (
            word.text.istitle()
            and self._bias(at) is None
            and not (word.folded in known.software or word.folded in known.namesakes)
            and self.likeness(at).name > 0.4
        )

    def completes_a_name(self, at: int) -> bool:
        """Whether a listed name or an unknown proper noun stands right beside a masked name."""
        word, after, known = self.words[at], self._word(at + 1), lexicon()
        if word.folded in _ANNOUNCES_A_NAME | cues.HONORIFICS or word.folded in ("the", "my"):
            return False
        if word.folded in known.first_names and word.folded not in known.namesakes:
            is_paired = after.folded in ("and", "ve") and self._word(at + 2).text == "<PERSON>"
            if after.folded in cues.HONORIFICS or (is_paired and word.text.istitle()):
                return True
        is_surname = word.folded in read_terms("turkish_last_names") and self.is_turkish(at)
        if word.text.islower() and known.is_common(word.folded) and not is_surname:
            return False
        follows = (
            self._word(at - 1).text == "<PERSON>"
            and word.gap == " "
            and not self._word(at - 1).ending
        )
        precedes = after.text == "<PERSON>" and after.gap == " "
        listed = word.folded in (known.first_names if precedes else known.home_names)
        capitalized = word.text.istitle() and not (
            word.folded in known.software or word.folded in known.namesakes
        )
        in_turkish = self.is_turkish(at) and not starts_sentence(word)
        unusual = capitalized and (
            in_turkish or self._bias(at) is None or word.folded in known.names
        )
        return (follows or precedes) and (listed or unusual)

    def features(self, at: int, tags: Tags | None) -> list[float]:
        word, before, after = self.words[at], self._word(at - 1), self._word(at + 1)
        near = self.words[max(at - 6, 0) : at + 7]
        line_start = at == 0 or "\n" in word.gap
        return [
            *self._about_word(at),
            *self._about_neighbour(at - 1, word.gap),
            *self._about_neighbour(at + 1, after.gap),
            *(before.folded + before.ending in cue or before.folded in cue for cue in _CUES_BEFORE),
            *(self._word(at - 2).folded in cue for cue in _CUES_BEFORE[:5]),
            *(after.folded in cue and after.gap == " " for cue in _CUES_AFTER),
            starts_sentence(word),
            line_start,
            "\n" in after.gap,
            line_start and "\n" in after.gap,
            at >= len(self.words) - 2,
            bool(word.ending) or (after.folded == "s" and "'" in after.gap),
            any(mark in word.gap[-2:] + after.gap[:2] for mark in ">/\\=|→"),
            after.gap.startswith("("),
            word.gap.endswith((".", "$", "%", "_")),
            sum(other.text.istitle() for other in near) / len(near),
            sum(other.text.isupper() for other in near) / len(near),
            all(not other.text[0].isupper() for other in near),
            any(other.folded in lexicon().products for other in near),
            self._word(at - 2).folded in lexicon().products,
            self._word(at + 2).folded in lexicon().products,
            self.is_turkish(at),
            tags is not None,
            *(tags or (0, 0, 0, 0)),
            (tags.person if tags else 0) ** 0.25,
        ]

    def spelled_for_tagging(self, at: int) -> str:
        """NER models lean on capitals, so likely names get one, and placeholders become words."""
        word = self.words[at]
        if word.is_placeholder:
            return "Alex" if word.text == "<PERSON>" else "it"
        if self.likeness(at).name > 0.5 and not lexicon().is_common(word.folded):
            return word.text.title() + word.ending
        return word.text[:30] + word.ending

    def _about_word(self, at: int) -> list[float]:
        word, known, bias = self.words[at], lexicon(), self._bias(at)
        folded = word.folded
        strange = not known.is_ordinary(folded)
        return [
            word.text.islower(),
            word.text.isupper(),
            word.text.isascii(),
            min(len(folded), 12) / 6,
            len(folded) < 4,
            known.zipf(word.text, "en") / 4,
            known.zipf(word.text, "tr") / 4,
            bias is None,
            (bias or 0) / 3,
            strange,
            folded in known.software,
            folded in known.namesakes or folded in known.products,
            folded in known.home_names,
            folded in self._local_names(at),
            folded in known.first_names,
            folded in known.names,
            folded in known.foreign,
            self._is_in_a_full_name(at - 1) or self._is_in_a_full_name(at),
            strange and folded[1:] in known.home_names,
            strange and known.is_inflected_turkish(folded),
            strange and known.is_compound(folded),
            strange and known.is_typo(folded),
            *self.likeness(at),
            self.likeness(at).name ** 8,
        ]

    def _about_neighbour(self, at: int, gap: str) -> list[float]:
        word, known = self._word(at), lexicon()
        likeness = self.likeness(at)
        joined = gap in (" ", "-")
        capitalized = word.text[:1].isupper()
        traits = [
            True,
            capitalized,
            word.text == "<PERSON>",
            word.text[:1].isdecimal(),
            capitalized and len(word.text.rstrip(".")) == 1 and word.text != "I",
            word.folded in known.products,
            word.folded in known.namesakes,
            likeness != _UNMEASURED and word.folded in known.home_names,
            likeness != _UNMEASURED and word.folded in known.names,
            likeness.name,
            likeness.name * (likeness != _UNMEASURED and not known.is_common(word.folded)),
            likeness.software,
        ]
        comma = gap.strip() == ","
        return [*(trait * joined for trait in traits), comma, comma * likeness.name, ":" in gap]

    def _is_code_or_month(self, at: int) -> bool:
        """A lone word in capitals (ETIMEDOUT, ORA-12154), or a month beside its day or year."""
        word, before, after = self._word(at), self._word(at - 1), self._word(at + 1)
        if word.folded in cues.MONTHS:
            return (
                before.text[:1].isdecimal()
                or after.text[:1].isdecimal()
                or before.folded in cues.PLACES
            )
        if not word.text.isupper():
            return False
        beside = [before.text * (word.gap == " "), after.text * (after.gap == " ")]
        alone = not any(other.isupper() for other in beside)
        unlisted = word.folded not in lexicon().names and before.folded not in _ANNOUNCES_A_NAME
        return (alone and unlisted) or (after.gap == "-" and after.text.isdecimal())

    def _follows_a_first_name(self, at: int) -> bool:
        before, known = self._word(at - 1).folded, lexicon()
        return before in known.first_names and not known.is_common(before)

    def _is_in_a_full_name(self, at: int) -> bool:
        """Whether a first name and another name stand at `at` and after it, in one letter case."""
        first, last = self._word(at), self._word(at + 1)
        return (
            last.gap == " "
            and first.folded in lexicon().first_names
            and last.folded in lexicon().home_names
            and first.text.islower() == last.text.islower()
            and self.may_be_a_name(at)
        )

    def _local_names(self, at: int) -> frozenset[str]:
        return lexicon().turkish_names if self.is_turkish(at) else lexicon().english_names

    def is_foreign(self, at: int) -> bool:
        """Whether many of the words around belong to a third language."""
        known = lexicon()
        near = [word.folded for word in self.words[max(at - 6, 0) : at + 7]]
        foreign = sum(word in known.foreign and not known.is_ordinary(word) for word in near)
        return foreign > max(len(near) / 5, 1)

    def _word(self, at: int) -> Word:
        return self.words[at] if 0 <= at < len(self.words) else _NOTHING

    def is_turkish(self, at: int) -> bool:
        around = self._turkish_lead[max(at - 8, 0) : at] + self._turkish_lead[at + 1 : at + 9]
        return sum(around) > 0

    def _bias(self, at: int) -> int | None:
        """The word's capital bias in the language around it, or None if it's no word there."""
        folded, known = self.words[at].folded, lexicon()
        if folded in known.foreign and self.is_foreign(at):
            return -4
        if not self.is_turkish(at):
            return known.english.get(folded)
        if folded in known.turkish or folded in known.names:
            return known.turkish.get(folded)
        inflected = len(folded) > 7 and known.is_inflected_turkish(folded)
        return known.english.get(folded, 0 if inflected else None)
