"""The layers in their order, from the surest to the most speculative."""

import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import regex

from anonymization.draft import Draft
from anonymization.findings import Finder, Finding, Stretches, find_all
from anonymization.identity import Identity
from anonymization.known import Known, given_away
from anonymization.patterns.birth_dates import BIRTH_DATES
from anonymization.patterns.contacts import CONTACTS
from anonymization.patterns.hosts import Hosts
from anonymization.patterns.identifiers import ACCOUNT_IDS, IDENTIFIERS
from anonymization.patterns.network import ADDRESSES_ON_A_NETWORK
from anonymization.patterns.organizations import ORGANIZATIONS
from anonymization.patterns.passwords import LOOKS_LIKE_A_PASSWORD
from anonymization.patterns.secrets import SECRETS
from anonymization.patterns.users import USERS
from anonymization.presidio import Presidio
from anonymization.rules import Rules
from anonymization.terms import find_terms, find_time_zones
from anonymization.words.likeness import Likeness, Resemblance
from anonymization.words.names import REST_OF_A_NAME, NameFinder
from anonymization.words.suspects import Suspects
from anonymization.words.tagger import Tagger, Tags

_MOST_PASSES = 12


class Models:
    """Everything that is slow to load."""

    def __init__(self, ner_model: str, cache_dir: Path) -> None:
        self.presidio = Presidio()
        self.tagger = Tagger(ner_model, cache_dir)
        self.likeness = Resemblance(cache_dir).of


class Scrubbing:
    """One text's way through the layers. Any step may raise, and `deadline` is monotonic."""

    def __init__(self, models: Models, identity: Identity, rules: Rules, deadline: float) -> None:
        self._models = models
        self._rules = rules
        self._deadline = deadline
        self._known = Known(identity, rules)
        self._hosts = Hosts(rules.public_domains)
        self._suspects = Suspects(self._likeness)
        self._names = NameFinder(self._likeness, cache(self._tag))

    def run(self, text: str) -> tuple[str, tuple[Finding, ...], tuple[str, ...]]:
        """Return the scrubbed text, what was masked, and the doubtful words left in commands."""
        draft = Draft(text)
        echoes = partial(self._find_echoes, draft)
        guesses = [(self._find_names,), (echoes, self._find_suspects, *REST_OF_A_NAME)]
        self.mask(draft, [*self.sure_layers(), *guesses])
        left = self._suspects.in_commands(draft.text, self.sheltered(draft.text))
        doubtful = (draft.text[start:end] for start, end in left)
        scrubbed = self._models.presidio.replace(text, draft.findings)
        return scrubbed, tuple(draft.findings), tuple(dict.fromkeys(doubtful))

    def mask(self, draft: Draft, layers: list[tuple[Finder, ...]]) -> None:
        """Go round until no layer finds more: one name gives away the next, and a rescan agrees."""
        idle = 0
        for layer in layers * _MOST_PASSES:
            self._time_left()
            idle = 0 if draft.mask(self._models.presidio.find(draft.text, layer)) else idle + 1
            if idle == len(layers):
                return
        raise TimeoutError

    def sure_layers(self) -> list[tuple[Finder, ...]]:
        return [
            SECRETS,
            (*CONTACTS, *BIRTH_DATES, self._find_operators_ids),
            (*ACCOUNT_IDS, self._find_hosts_and_users),
            (self._known, self._find_removed_terms, self._find_identifiers),
        ]

    def sheltered(self, text: str) -> Stretches:
        """Keep-terms, public links and time zones, which no guess may touch."""
        kept = find_terms(text, self._rules.keep_terms)
        return Stretches([*kept, *self._hosts.find_public(text), *find_time_zones(text)])

    def _find_echoes(self, draft: Draft, text: str) -> Iterator[Finding]:
        """What was masked in one place is masked everywhere."""
        known = Known(given_away(draft.masked_values()), self._rules)
        return self.sheltered(text).spare(known(text))

    def _find_names(self, text: str) -> Iterator[Finding]:
        """An unknown word in a command is left for an admin, however much it looks like a name."""
        sheltered = self.sheltered(text)
        names = list(self._names.find(text, sheltered))
        doubtful = Stretches(self._suspects.in_commands(text, sheltered) if names else ())
        for found in names:
            if not (doubtful.covers(found.start, found.end) and text[found.start].islower()):
                yield found

    def _find_suspects(self, text: str) -> Iterator[Finding]:
        sheltered = self.sheltered(text)
        # A name that was just masked may give away the company after it.
        return sheltered.spare(
            [*find_all(ORGANIZATIONS, text), *self._suspects.to_mask(text, sheltered)]
        )

    def _find_hosts_and_users(self, text: str) -> Iterator[Finding]:
        kept = Stretches(find_terms(text, self._rules.keep_terms))
        return kept.spare(
            find_all((self._hosts.find_private, *ADDRESSES_ON_A_NETWORK, *USERS), text)
        )

    def _find_identifiers(self, text: str) -> Iterator[Finding]:
        finders = (*IDENTIFIERS, *ORGANIZATIONS, LOOKS_LIKE_A_PASSWORD)
        return self.sheltered(text).spare(find_all(finders, text))

    def _find_removed_terms(self, text: str) -> Iterator[Finding]:
        return (Finding("REDACTED", *span) for span in find_terms(text, self._rules.remove_terms))

    def _find_operators_ids(self, text: str) -> Iterator[Finding]:
        for pattern in self._rules.id_patterns:
            for match in regex.finditer(pattern, text, timeout=min(self._time_left(), 2)):
                if match[0]:
                    yield Finding("ID", *match.span())

    def _likeness(self, word: str) -> Likeness:
        self._time_left()
        return self._models.likeness(word[:40])

    def _tag(self, sentence: str, starts: tuple[int, ...]) -> list[Tags]:
        self._time_left()
        return self._models.tagger.tag(sentence, starts)

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left
