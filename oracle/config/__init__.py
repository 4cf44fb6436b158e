"""Settings, a module for each part of the config file."""
