"""Where posts come from and replies go: Moltbook, or a file. Also the text of a reply."""
