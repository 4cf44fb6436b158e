"""The verdict explorer and the HTTP API, over the ledger."""
