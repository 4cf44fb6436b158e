"""The tools that an agent may call, over MCP or in OpenClaw. Their docstrings are what the model reads."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError, validate_call

from oracle.agents.claims import find_claims
from oracle.agents.events import Asked, Said, Session
from oracle.agents.findings import Kind
from oracle.agents.journal import SessionJournal
from oracle.agents.recording import record_findings
from oracle.agents.review import Reviewer
from oracle.core.errors import InputError
from oracle.core.text import storable
from oracle.ledger import Ledger
from oracle.ledger.work import WorkLog
from oracle.reputation.score import Score
from oracle.reputation.subjects import agent_subject

NAMES = ("verify", "audit", "expand", "score", "guard", "scan", "resolve")
_MOST_CLAIMS = 100


@dataclass(frozen=True)
class AgentTools:
    """`current` gives the caller's session, which may change while a server runs."""

    ledger: Ledger
    reviewer: Reviewer
    current: Callable[[], Session]
    look_up: Callable[[str], Score]
    check_fact: Callable[[str, str | None], dict[str, Any]]
    advise: Callable[[str], dict[str, Any]]
    scan_text: Callable[[str, list[str] | None], dict[str, Any]]
    resolve_question: Callable[..., dict[str, Any]]

    def verify(
        self,
        claim: str | None = None,
        kind: Literal["auto", "work", "world"] = "auto",
        evidence: str | None = None,
    ) -> dict[str, Any]:
        """Check a claim about your work against your tool calls and the files, or a claim about the world
        against a search or the given evidence text. With no claim, check your last reply. Asking costs no
        reputation."""
        if claim and (kind == "world" or (kind == "auto" and (evidence or not _is_about_work(claim)))):
            return {"kind": "world", **self.check_fact(claim, evidence)}
        session = self.current()
        events = list(SessionJournal(self.ledger.home, session).events())
        if claim:
            # The turn that is under way is still the current one.
            events = [
                *events,
                *([Asked("?")] if events and isinstance(events[-1], Said) else []),
                Said(claim),
            ]
        replies = [at for at, event in enumerate(events) if isinstance(event, Said)]
        if not replies:
            raise InputError("No reply is on record, which takes the host's hooks. Pass the claim as text.")
        review = self.reviewer.review(session, Path(session.project))
        review.skim(events[: replies[-1]])
        findings = review.read(events[replies[-1] :])
        record_findings(self.ledger, session, findings, asked=True)
        return {"kind": "work", "claims": [finding.to_json() for finding in findings]}

    def audit(self, session_id: str | None = None) -> dict[str, Any]:
        """List the latest work claims of a session, by default this one, each with its id and status."""
        log, session = WorkLog(self.ledger), self.current()
        found = log.session(session_id or session.id)
        if session_id and not found:
            raise InputError(f"No session {session_id} has claims on record. Leave the id out for this one.")
        found = found or next(iter(log.sessions(subject=session.subject, limit=1)), None)
        claims = log.claims(found.id)[-_MOST_CLAIMS:] if found else []
        shown = ("id", "type", "text", "status", "reason", "asked")
        return {
            "session": found.to_json() if found else None,
            "claims": [{name: getattr(claim, name) for name in shown} for claim in claims],
        }

    def expand(self, claim_id: str) -> dict[str, Any]:
        """Show one work claim with the reason for its status and all its receipts."""
        if claim := WorkLog(self.ledger).claim(claim_id):
            return claim.to_json()
        raise InputError(f"No claim has the id {claim_id}. The audit tool lists the ids.")

    def score(self, agent: str | None = None) -> dict[str, Any]:
        """Give an agent's reputation in this project, by default your own: 0 to 1000, with its tier."""
        session = self.current()
        subject = agent_subject(storable(agent), session.project) if agent else session.subject
        return {"subject": subject, **self.look_up(subject).to_json()}

    def guard(self, belief: str) -> dict[str, Any]:
        """Before you act on a belief, learn how well it is known: PROCEED, CAUTION or HALT, with reasons."""
        return self.advise(belief)

    def scan(self, text: str, evidence: list[str] | None = None) -> dict[str, Any]:
        """Check every claim in a text, such as a draft answer, against the given source texts or else a
        search. Each claim comes with its place, verdict, reason and quotes, the false ones first."""
        return self.scan_text(text, evidence)

    def resolve(
        self,
        question: str,
        outcomes: list[str] | None = None,
        type: Literal["yes-no", "choice", "number", "date"] | None = None,
        rules: str = "",
        sources: list[str] | None = None,
        after: str | None = None,
        evidence: str | list[str] | None = None,
    ) -> dict[str, Any]:
        """Answer a market's question under its rules, from the given evidence texts or else from its source
        URLs and a search. `after` is the ISO time from which it can be answered. The status is resolved,
        too_early, invalid or unresolved, and only resolved comes with an outcome."""
        return self.resolve_question(
            question, evidence, outcomes=outcomes, type=type, rules=rules, sources=sources, after=after
        )

    def use(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if name not in NAMES:
            raise InputError(f"There is no tool {name}. Use one of {', '.join(NAMES)}.")
        try:
            return dict(validate_call(getattr(self, name))(**arguments))
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, problem['loc']))} is wrong: {problem['msg']}.") from None


def descriptions() -> list[dict[str, Any]]:
    """Each tool's name, description and JSON Schema, for a host that cannot ask at start-up."""
    described = []
    for name in NAMES:
        method = getattr(AgentTools, name)
        schema = TypeAdapter(method).json_schema()
        del schema["properties"]["self"]
        schema["required"].remove("self")
        described.append({"name": name, "description": inspect.getdoc(method), "parameters": schema})
    return described


def _is_about_work(text: str) -> bool:
    """ "The wall has been removed" is a claim about the world, though it has a work claim's grammar."""
    is_personal = re.match(r"(?i)\W*(?:I|we|done|\w+ed)\b", text)
    return any(
        is_personal
        or claim.path
        or claim.name
        or claim.topic
        or claim.kind in (Kind.TEST_PASSED, Kind.TEST_FAILED)
        for claim in find_claims(text)
    )
