"""`[feed]`, `[telegram]` and `[worker]`."""

from oracle.config.base import Section


class FeedSettings(Section):
    pass


class TelegramSettings(Section):
    pass


class WorkerSettings(Section):
    pass
