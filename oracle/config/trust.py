"""`[trust]`."""

from oracle.config.base import Section


class TrustSettings(Section):
    pass
