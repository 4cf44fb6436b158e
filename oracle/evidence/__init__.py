"""Search providers, reading of pages and files, and ranking."""
