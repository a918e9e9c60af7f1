"""The ledger, the index, recall, the HTTP API, the console and the command line."""
