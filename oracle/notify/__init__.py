"""Telling the operator: the run report, and Telegram."""
