"""Qdrant, in process or as a server, and keeping it in step with the ledger."""
