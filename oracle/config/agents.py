"""`[agents]`."""

from oracle.config.base import Section


class AgentSettings(Section):
    pass
