"""From a post to its claim, or to why it has none."""
