"""VerifyMe decides whether a claim is true, shows its evidence, and settles the verdict on chain."""

__version__ = "0.1.0"
