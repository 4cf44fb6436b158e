"""The operator's database and records."""
