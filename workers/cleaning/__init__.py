"""From a ticket as it was sent to the words that its customer and agents really wrote."""

from workers.cleaning.transcripts import clean

__all__ = ["clean"]
