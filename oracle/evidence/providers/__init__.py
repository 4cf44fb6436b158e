"""Search providers: a module for each service, and the local ones."""
