"""Seven calls of Hindsight's API, translated onto our own. A bank is a customer."""
