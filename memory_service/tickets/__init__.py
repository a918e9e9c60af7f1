"""Tickets: accepting them, their status, and what they taught."""
