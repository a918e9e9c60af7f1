"""The Model Context Protocol endpoint, onto the same calls as the HTTP routes."""
