"""Scoring a panel on labelled claims, and fitting the local judges to them."""
