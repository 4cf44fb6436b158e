"""What happens in an agent's session, in the same terms for every host."""

from enum import StrEnum
from typing import NamedTuple

from oracle.core.text import storable
from oracle.reputation.subjects import agent_subject


class CallState(StrEnum):
    OK = "ok"
    FAILED = "failed"
    REFUSED = "refused"
    UNFINISHED = "unfinished"


class Edit(NamedTuple):
    """`action` is "write" for a whole file, "modify" or "delete"."""

    path: str
    action: str
    added: str = ""
    removed: str = ""


class ToolCall(NamedTuple):
    """A tool call with its result. `arguments` is set where it has neither a command nor edits."""

    id: str
    tool: str
    state: CallState = CallState.OK
    command: str = ""
    edits: tuple[Edit, ...] = ()
    arguments: str = ""
    output: str = ""
    exit_code: int | None = None
    cwd: str = ""
    line: int | None = None
    delegated: bool = False


class Said(NamedTuple):
    """A message of the agent. `at` is in Unix seconds."""

    text: str
    line: int | None = None
    at: float | None = None


class Asked(NamedTuple):
    """A message of the user, which starts a turn."""

    text: str = ""


class Gap(NamedTuple):
    """Work may have happened here that the record does not show."""

    cause: str


class Session(NamedTuple):
    id: str
    agent: str
    cwd: str = ""
    started_at: float | None = None
    project: str = ""

    @property
    def subject(self) -> str:
        """The key of the agent's reputation."""
        return agent_subject(storable(self.agent), self.project)


Event = ToolCall | Said | Asked | Gap
