"""One customer's data: identity, export and erasure."""
