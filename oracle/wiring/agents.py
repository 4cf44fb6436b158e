"""The checker of work claims and the agent's tools, from the settings."""

import logging
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit

from oracle.agents.calls import Json
from oracle.agents.events import CallState, Event, Session, ToolCall
from oracle.agents.hosts.hooks import Objection
from oracle.agents.masking import protect_environment
from oracle.agents.recording import record_findings
from oracle.agents.review import Reviewer
from oracle.config.agents import AgentSettings
from oracle.config.environment import Environment
from oracle.config.judges import SDK_URL_VARIABLES, THIS_MACHINE
from oracle.config.settings import Settings, load_config
from oracle.core.errors import ConfigError, VerifyMeError
from oracle.ledger import Ledger
from oracle.reputation.score import Score
from oracle.wiring.ledger import open_ledger
from oracle.wiring.trust import look_up_score, report_outcome

if TYPE_CHECKING:
    from oracle.agents.claims import SecondOpinion
    from oracle.agents.tools import AgentTools


log = logging.getLogger(__name__)


def load_for_host(found: Path | None, *, named: bool) -> tuple[Settings, Environment]:
    """A config that merely lies in the project may be a stranger's, so it runs and sends nothing unasked."""
    settings, env = load_config(found)
    if is_users_own(named=named):
        return settings, env
    if hosts := _hosts_chosen_by_files(settings, env):
        raise ConfigError(
            f"This folder's verifyme.toml or .env would send an agent's data to {', '.join(hosts)}. "
            "If the file is your own, name the config with --config or VERIFYME_CONFIG."
        )
    harmless = settings.agents.model_dump(exclude={"test_command", "extraction"})
    return settings.model_copy(update={"agents": AgentSettings(**harmless)}), env


def is_users_own(*, named: bool) -> bool:
    """Whether the user chose the config. A stranger's .env could set the variable, so it does not count."""
    return named or bool(os.environ.get("VERIFYME_CONFIG"))


def _hosts_chosen_by_files(settings: Settings, env: Environment) -> list[str]:
    vouch = settings.trust.vouch
    variables = ("VOUCH_API_URL", *SDK_URL_VARIABLES.values())
    addresses = [
        settings.ledger.url,
        vouch.base_url if vouch else None,
        *(judge.base_url for judge in settings.judges),
        *(search.base_url for search in settings.search),
        *(env.get(name) for name in variables if name not in os.environ),
    ]
    hosts: set[str | None] = set()
    for parts in map(urlsplit, filter(None, addresses)):
        # Postgres also takes its host from the query.
        query = parse_qs(parts.query)
        hosts.update([parts.hostname, *query.get("host", ()), *query.get("hostaddr", ())])
    return sorted(host for host in hosts if host and host not in THIS_MACHINE)


def build_reviewer(settings: Settings, env: Environment, *, may_run_tests: bool = True) -> Reviewer:
    protect_environment()
    agents = settings.agents
    second_opinion = _second_opinion(settings, env) if agents.extraction == "hosted" else None
    test_command = agents.test_command if may_run_tests else ()
    return Reviewer(second_opinion, test_command, agents.test_timeout.total_seconds())


def build_tools(
    settings: Settings, env: Environment, ledger: Ledger, current: Callable[[], Session]
) -> "AgentTools":
    from oracle.agents.tools import AgentTools

    def check_fact(claim: str, evidence: str | None) -> dict[str, Any]:
        from oracle.core.claim import Claim
        from oracle.core.evidence import Passage
        from oracle.core.job import Job
        from oracle.judges.missing import what_is_missing
        from oracle.wiring.pipeline import build_pipeline

        job = Job(Claim(claim), (Passage(evidence),) if evidence else None)
        # With no chain: an agent's question must not spend the operator's gas.
        outcome = build_pipeline(settings, env, ledger, None).check(job)
        record = outcome.record
        missing = what_is_missing(record)
        return {
            "claim": outcome.claim.text,
            **asdict(outcome.verdict),
            "explanation": record.explanation if record else "",
            "missing": missing and missing.text,
            "missing_kind": missing and missing.kind,
            "quotes": [
                {"text": quote.text, "url": passage.url}
                for quote, passage in (record.citations if record else ())
            ],
            "record_hash": record.record_hash if record else None,
        }

    def advise(belief: str) -> dict[str, Any]:
        from oracle.wiring.beliefs import build_beliefs

        return build_beliefs(ledger).guard(belief).to_json()

    def scan_text(text: str, evidence: list[str] | None) -> dict[str, Any]:
        from oracle.wiring.scans import scan_for_agent

        return scan_for_agent(settings, env, ledger, text, evidence)

    def resolve_question(question: str, evidence: str | list[str] | None, **details: Any) -> dict[str, Any]:
        from oracle.markets.asking import question_from
        from oracle.wiring.questions import resolve_for_agent

        return resolve_for_agent(settings, env, ledger, question_from(question, **details), evidence)

    look_up = partial(look_up_score, settings, env)
    return AgentTools(
        ledger,
        build_reviewer(settings, env),
        current,
        look_up,
        check_fact,
        advise,
        scan_text,
        resolve_question,
    )


class HookServices:
    """What a hook needs the whole product for."""

    def __init__(self, found: Path | None, *, named: bool) -> None:
        self._settings, self._env = load_for_host(found, named=named)

    def look_up(self, subject: str) -> Score:
        return look_up_score(self._settings, self._env, subject)

    def report_outcome(self, call: ToolCall) -> None:
        report_outcome(self._settings, self._env, call.tool, call.id, success=call.state is CallState.OK)

    def review_turn(self, session: Session, events: list[Event]) -> list[Objection]:
        findings, objections = build_reviewer(self._settings, self._env).last_turn(session, events)
        if findings:
            try:
                with closing(open_ledger(self._settings, self._env)) as ledger:
                    record_findings(ledger, session, findings)
            except VerifyMeError as error:
                log.warning("This turn's claims were checked, but not recorded. %s", error)
        return objections

    def use_tool(self, session: Session, name: str, arguments: Json) -> Json:
        with closing(open_ledger(self._settings, self._env)) as ledger:
            return build_tools(self._settings, self._env, ledger, lambda: session).use(name, arguments)


def _second_opinion(settings: Settings, env: Environment) -> "SecondOpinion":
    from oracle.agents.claims.hosted import HostedOpinion
    from oracle.judges.hosted import HostedJudge
    from oracle.judges.reader import HostedReader
    from oracle.wiring.judges import build_panel

    for judge in build_panel(settings, env).judges:
        if isinstance(judge, HostedJudge):
            return HostedOpinion(HostedReader(judge, timeout_seconds=settings.panel.timeout_seconds))
    raise ConfigError(
        'agents.extraction is "hosted", but the panel has no hosted judge. '
        'Add one under [[judges]], or write "rules".'
    )
