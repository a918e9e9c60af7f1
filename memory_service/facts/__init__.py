"""What customers have said about themselves, and what of it holds now."""
