"""The hosts that run agents. `hooks` does the work, and each host's module only translates."""
