"""Tickets in bulk, from files and from helpdesks."""
