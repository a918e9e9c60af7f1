"""Everything that is masked even in the customer's own memory."""

from anonymization.patterns.cards import CARDS
from anonymization.patterns.keys import KEYS
from anonymization.patterns.passwords import PASSWORDS
from anonymization.patterns.shape import Finder

SECRETS: tuple[Finder, ...] = (*KEYS, *PASSWORDS, *CARDS)
