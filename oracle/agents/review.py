"""Goes through a session in order, and rules on each claim with what was known when it was made."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from oracle.agents.checks import rule_on
from oracle.agents.checks.scene import Scene, is_named
from oracle.agents.claims import SecondOpinion, find_claims
from oracle.agents.events import Asked, Call, Event, Said, Session
from oracle.agents.findings import Finding, Kind, Ruling, WorkClaim
from oracle.agents.history import Act, History
from oracle.agents.workspace import Workspace
from oracle.reputation.outcomes import Status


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
        self._findings: dict[str, Finding] = {}
        self._by_workspace: dict[str, Ruling] = {}

    def skim(self, events: Iterable[Event]) -> None:
        """Take in earlier turns as evidence, and leave their claims alone."""
        for event in events:
            self._history.add(event)

    def read(self, events: Iterable[Event]) -> list[Finding]:
        waiting: list[Said] = []
        for event in events:
            if isinstance(event, Said):
                waiting.append(event)
                continue
            self._rule(waiting, final=isinstance(event, Asked))
            waiting = []
            position = self._history.position
            self._history.add(event)
            if isinstance(event, Call):
                self._forget_outdated(self._history.since(position))
        self._rule(waiting, final=True, last=True)
        return [
            replace(finding, ruling=self._by_workspace[key]) if key in self._by_workspace else finding
            for key, finding in self._findings.items()
        ]

    def still_open(self, finding: Finding) -> bool:
        """Whether a claim is worth handing back: false or without a run, and not made good since."""
        if finding.ruling.status is not Status.CONTRADICTED and not finding.ruling.lacks_run:
            return False
        now = rule_on(finding.claim, Scene(self._history, self._workspace, self._session.started_at))
        if finding.ruling.lacks_run:
            return now.lacks_run and not finding.claim.qualified
        return now.status is not Status.VERIFIED

    def _rule(self, messages: list[Said], *, final: bool, last: bool = False) -> None:
        scene = Scene(self._history, None, self._session.started_at, final)
        for said in messages:
            for claim in find_claims(said.text, self._second_opinion):
                key = self._id_of(claim)
                self._findings[key] = Finding(key, claim, rule_on(claim, scene), said.line, said.at)
                if self._workspace and (last or claim.kind is not Kind.TEST_PASSED):
                    ruling = rule_on(claim, replace(scene, workspace=self._workspace))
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
