"""Everything that is masked even in the customer's own memory."""

from anonymization.findings import Finder
from anonymization.patterns.cards import CARDS
from anonymization.patterns.keys import KEYS
from anonymization.patterns.passwords import PASSWORDS

SECRETS: tuple[Finder, ...] = (*KEYS, *PASSWORDS, *CARDS)
