"""What `eval` works with: a pipeline that stores nothing, and the journal of its run."""

from collections.abc import Sequence
from pathlib import Path

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.job import digest
from oracle.evaluation.cases import Case, pooled_passages
from oracle.evaluation.trials import Evaluation, TrialJournal
from oracle.evidence.providers.local import PoolProvider
from oracle.pipeline import Pipeline
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel
from oracle.wiring.pipeline import build_rules

# Part of every journal's name. It stays as it is, so that a run goes on after an upgrade.
_NAMED_SINCE = "0.1.0"


def build_evaluation(
    settings: Settings, env: Environment, path: Path, cases: Sequence[Case], *, search: bool, offline: bool
) -> Evaluation:
    pool = [PoolProvider(pooled_passages(cases))] if search else None
    searches = search or any(case.given is None for case in cases)
    researcher = build_researcher(settings, env, offline=offline, providers=pool if searches else [])
    panel = build_panel(settings, env, offline=offline)
    # All that bears on a verdict is in the name, so a changed panel never goes on with another's run.
    judges = [(judge.name, getattr(judge, "calibration", None)) for judge in panel.judges]
    chosen = (settings.judges, settings.panel, settings.search, settings.evidence)
    name = digest(_NAMED_SINCE, path.resolve(), judges, chosen, search and pooled_passages(cases), offline)
    journal = TrialJournal(env.home / "evaluations" / f"{name}.jsonl")
    pipeline = Pipeline(researcher, panel, rules=build_rules(settings))
    return Evaluation(pipeline, panel, journal, cases, search=search)
