"""The rules of language, each defined once. They need no model and no network."""
