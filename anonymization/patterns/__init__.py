"""Identifiers that have a shape or follow a telling word. No model is needed for these."""
