"""One score for each author or agent, and the gate that it opens.

A hook runs before each tool call, so `subjects`, `score`, `tools`, `gate` and `quick` import no
third-party library, and this file imports nothing. `store.Reputation` reads and writes the ledger.
"""
