"""A whole text: its claims with their places, their verdicts, and the marked-up report."""
