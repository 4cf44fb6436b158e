"""Run reports for the operator."""
