"""Work that waits in the ledger, and the processes that are woken to do it."""
