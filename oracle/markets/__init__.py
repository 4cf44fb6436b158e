"""Market questions: their terms, their resolution and its audit."""
