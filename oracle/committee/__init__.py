"""Serving the chain's requests, and auditing verdicts."""
