"""Where posts come from, and the text of our replies."""
