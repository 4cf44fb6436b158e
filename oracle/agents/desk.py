"""Reviews of sessions, with the workspace and the second opinion that the user allowed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from oracle.agents.claims import SecondOpinion
from oracle.agents.events import Asked, Event, Session
from oracle.agents.findings import Finding
from oracle.agents.hosts.hooks import Objection
from oracle.agents.review import Review
from oracle.agents.workspace import Workspace
from oracle.core.text import one_line


@dataclass(frozen=True)
class Desk:
    second_opinion: SecondOpinion | None = None
    test_command: Sequence[str] = ()
    test_timeout_seconds: float = 120

    def review(self, session: Session, root: Path | None) -> Review:
        """With no `root`, the tool calls are the only evidence."""
        timeout = self.test_timeout_seconds
        workspace = Workspace(root, session.cwd, self.test_command, timeout) if root else None
        return Review(session, workspace, self.second_opinion)

    def last_turn(self, session: Session, events: list[Event]) -> tuple[list[Finding], list[Objection]]:
        """The claims of a live session's last turn, and those of them to hand back to the agent."""
        root = Path(session.project)
        review = self.review(session, root if root.is_dir() else None)
        start = max((at for at, event in enumerate(events) if isinstance(event, Asked)), default=0)
        review.skim(events[:start])
        findings = review.read(events[start:])
        return findings, [_objection(finding) for finding in findings if review.still_open(finding)]


def _objection(finding: Finding) -> Objection:
    ruling = finding.ruling
    verdict = "has no test run behind it, which carries no penalty" if ruling.lacks_run else "is contradicted"
    text = f"“{one_line(finding.claim.text, 200)}” {verdict}. {ruling.reason} [{ruling.receipts[0].summary}]"
    return Objection(finding.id, text)
