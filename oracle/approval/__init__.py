"""Holds verdicts and replies for a person, takes the decision, and lets the approved work go on."""
