"""The prompt, the panel, and the models that sit on it."""
