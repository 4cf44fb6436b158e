"""Failures that a user can act on. Each message is one line that names the cause and the fix."""


class VerifyMeError(Exception):
    """The base of every expected failure; anything else is a bug."""

    exit_code = 2


class InputError(VerifyMeError):
    """A claim, file or argument cannot be used as given."""


class ConfigError(VerifyMeError):
    """The settings, a secret or the stored state do not allow the work."""


class OutageError(VerifyMeError):
    """Something that the work needs is out of reach for now. Trying again later is safe."""

    exit_code = 75


class UnaffordableError(OutageError):
    """The wallet or the day's cap cannot cover a transaction, though it may cover a smaller one."""


class NewerFormatError(ConfigError):
    """Stored data comes from a later release, and reading it could lose something."""

    def __init__(self, what: str, found: object, known: object) -> None:
        super().__init__(
            f"{what} has format {found}, but this release reads up to format {known}. Upgrade VerifyMe."
        )
