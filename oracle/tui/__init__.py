"""A read-only terminal view of agents' sessions and work claims."""
