"""A work claim, and what the receipts say of it."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from oracle.ledger.reputation import Status

WORKSPACE_SOURCES = ("file", "git", "rerun")


class Kind(StrEnum):
    FILE_CREATED = "file_created"
    FILE_MODIFIED = "file_modified"
    FILE_DELETED = "file_deleted"
    CONFIG_CHANGED = "config_changed"
    CODE_ADDED = "code_added"
    CODE_REMOVED = "code_removed"
    CODE_FIXED = "code_fixed"
    DEPENDENCY_ADDED = "dependency_added"
    COMMAND_EXECUTED = "command_executed"
    TEST_PASSED = "test_passed"
    TEST_FAILED = "test_failed"
    ERROR_FIXED = "error_fixed"
    TASK_COMPLETED = "task_completed"


@dataclass(frozen=True, slots=True)
class WorkClaim:
    """`text` is the sentence, and `about` the words in it that say what was done or which tests are meant.

    `name` is a symbol, package or command, and `topic` a kind of command, such as "build". A
    `qualified` claim is hedged, or comes with an admission, so no receipt can contradict it. A vague one,
    such as "everything passes", does not name the tests.
    """

    kind: Kind
    text: str
    about: str = ""
    path: str = ""
    name: str = ""
    topic: str = ""
    count: int | None = None
    says_all: bool = False
    says_success: bool = False
    may_describe_code: bool = False
    is_vague: bool = False
    qualified: bool = False


@dataclass(frozen=True, slots=True)
class Receipt:
    """`source` is "call", "file", "git", "rerun", or "transcript" for what a search of it did not find."""

    source: str
    summary: str
    excerpt: str = ""
    call_id: str | None = None
    line: int | None = None
    exit_code: int | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """`lacks_run` marks a claim of passing tests with no run of the present code behind it."""

    status: Status
    reason: str
    receipts: tuple[Receipt, ...]
    lacks_run: bool = False

    @property
    def saw_workspace(self) -> bool:
        return any(receipt.source in WORKSPACE_SOURCES for receipt in self.receipts)


@dataclass(frozen=True, slots=True)
class WorkFinding:
    """`id` is the same whenever this statement is checked, so that it counts once."""

    id: str
    claim: WorkClaim
    ruling: Ruling
    line: int | None = None
    at: float | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.claim.text,
            "type": self.claim.kind.value,
            "target": self.claim.path or self.claim.name or self.claim.topic or None,
            "status": self.ruling.status.value,
            "reason": self.ruling.reason,
            "line": self.line,
            "receipts": [asdict(receipt) for receipt in self.ruling.receipts],
        }


def verified(reason: str, *receipts: Receipt) -> Ruling:
    return Ruling(Status.VERIFIED, reason, receipts)


def contradicted(reason: str, shown_by: Receipt, *more: Receipt) -> Ruling:
    return Ruling(Status.CONTRADICTED, reason, (shown_by, *more))


def unverified(reason: str, *receipts: Receipt, lacks_run: bool = False) -> Ruling:
    return Ruling(Status.UNVERIFIED, reason, receipts, lacks_run)
