"""Ticket to drafts: cleaning, extraction, and the processes that run them."""
