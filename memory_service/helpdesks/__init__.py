"""Adapters from helpdesks onto our ticket, and their webhooks."""
