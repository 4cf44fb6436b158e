"""Harnesses for the parsers that we wrote.

Each has `seeds()`, the `WORDS` that its format knows, and `check(data)`, which raises on a finding.
"""

HARNESSES = ("replies", "challenges", "claim_files", "transcripts")
