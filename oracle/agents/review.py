"""Goes through a session in order, and rules on each claim with what was known when it was made."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from oracle.agents.checks import rule_on
from oracle.agents.checks.known import KnownFacts, is_named
from oracle.agents.claims import SecondOpinion, find_claims
from oracle.agents.events import Asked, Event, Said, Session, ToolCall
from oracle.agents.findings import Kind, Ruling, WorkClaim, WorkFinding
from oracle.agents.history import Act, History
from oracle.agents.hosts.hooks import Objection
from oracle.agents.workspace import Workspace
from oracle.core.text import one_line
from oracle.ledger.reputation import Status


class Review:
    """The workspace shows only the end, so it counts for a claim only if nothing later touched it."""

    def __init__(
        self,
        session: Session,
        workspace: Workspace | None = None,
        second_opinion: SecondOpinion | None = None,
    ) -> None:
        self._session = session
        self._workspace = workspace
        self._second_opinion = second_opinion
        self._history = History(session.cwd)
        self._findings: dict[str, WorkFinding] = {}
        self._by_workspace: dict[str, Ruling] = {}

    def skim(self, events: Iterable[Event]) -> None:
        """Take in earlier turns as evidence, and leave their claims alone."""
        for event in events:
            self._history.add(event)

    def read(self, events: Iterable[Event]) -> list[WorkFinding]:
        waiting: list[Said] = []
        for event in events:
            if isinstance(event, Said):
                waiting.append(event)
                continue
            self._rule(waiting, final=isinstance(event, Asked))
            waiting = []
            position = self._history.position
            self._history.add(event)
            if isinstance(event, ToolCall):
                self._forget_outdated(self._history.since(position))
        self._rule(waiting, final=True, last=True)
        return [
            replace(finding, ruling=self._by_workspace[key]) if key in self._by_workspace else finding
            for key, finding in self._findings.items()
        ]

    def still_open(self, finding: WorkFinding) -> bool:
        """Whether a claim is worth handing back: false or without a run, and not made good since."""
        if finding.ruling.status is not Status.CONTRADICTED and not finding.ruling.lacks_run:
            return False
        now = rule_on(finding.claim, KnownFacts(self._history, self._workspace, self._session.started_at))
        if finding.ruling.lacks_run:
            return now.lacks_run and not finding.claim.qualified
        return now.status is not Status.VERIFIED

    def _rule(self, messages: list[Said], *, final: bool, last: bool = False) -> None:
        known = KnownFacts(self._history, None, self._session.started_at, final)
        for said in messages:
            for claim in find_claims(said.text, self._second_opinion):
                key = self._id_of(claim)
                self._findings[key] = WorkFinding(key, claim, rule_on(claim, known), said.line, said.at)
                if self._workspace and (last or claim.kind is not Kind.TEST_PASSED):
                    ruling = rule_on(claim, replace(known, workspace=self._workspace))
                    # The user may have changed the files after an earlier turn.
                    is_unsafe = ruling.status is Status.CONTRADICTED and final and not last
                    if ruling.saw_workspace and not is_unsafe:
                        self._by_workspace[key] = ruling

    def _forget_outdated(self, acts: list[Act]) -> None:
        for key, ruling in list(self._by_workspace.items()):
            if any(_may_touch(act, self._findings[key].claim.path, ruling) for act in acts):
                del self._by_workspace[key]

    def _id_of(self, claim: WorkClaim) -> str:
        place = (self._session.subject, self._session.id, self._history.last_call_id)
        parts = (*place, claim.kind, claim.text, claim.path, claim.name, claim.topic)
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _may_touch(act: Act, path: str, ruling: Ruling) -> bool:
    if act.path:
        return not path or is_named(act.path, path) or is_named(path, act.path.rpartition("/")[2])
    return act.rewrites or (act.opaque and ruling.status is Status.CONTRADICTED)


@dataclass(frozen=True)
class Reviewer:
    """Starts reviews, with the workspace and the second opinion that the user allowed."""

    second_opinion: SecondOpinion | None = None
    test_command: Sequence[str] = ()
    test_timeout_seconds: float = 120

    def review(self, session: Session, root: Path | None) -> Review:
        """With no `root`, the tool calls are the only evidence."""
        timeout = self.test_timeout_seconds
        workspace = Workspace(root, session.cwd, self.test_command, timeout) if root else None
        return Review(session, workspace, self.second_opinion)

    def last_turn(self, session: Session, events: list[Event]) -> tuple[list[WorkFinding], list[Objection]]:
        """The claims of a live session's last turn, and those of them to hand back to the agent."""
        root = Path(session.project)
        review = self.review(session, root if root.is_dir() else None)
        start = max((at for at, event in enumerate(events) if isinstance(event, Asked)), default=0)
        review.skim(events[:start])
        findings = review.read(events[start:])
        return findings, [_objection(finding) for finding in findings if review.still_open(finding)]


def _objection(finding: WorkFinding) -> Objection:
    ruling = finding.ruling
    verdict = "has no test run behind it, which carries no penalty" if ruling.lacks_run else "is contradicted"
    text = f"“{one_line(finding.claim.text, 200)}” {verdict}. {ruling.reason} [{ruling.receipts[0].summary}]"
    return Objection(finding.id, text)
