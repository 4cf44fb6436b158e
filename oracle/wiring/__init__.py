"""The one place that builds adapters from the settings."""
