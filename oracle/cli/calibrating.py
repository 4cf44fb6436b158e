"""`verifyme calibrate`: fit each local judge to the user's claims, and keep the fit only if it helps."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from oracle.cli.output import emit, note, progress, say, show
from oracle.cli.scoring import name_recipients, print_table, read_labelled
from oracle.config.settings import load_config
from oracle.core.errors import ConfigError, InputError, OutageError
from oracle.core.ports import Researcher
from oracle.evaluation.cases import Case
from oracle.evaluation.fitting import Example, call_of, fit, held_out, log_loss
from oracle.evaluation.metrics import Scores, score
from oracle.evaluation.tables import decimal, percent
from oracle.files import explained_write_errors
from oracle.judges.local import local_judge
from oracle.judges.local.calibration import write_calibration
from oracle.judges.local.catalog import JUDGE_MODELS
from oracle.judges.local.judge import LocalJudge
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel

MIN_CLAIMS = 20
_PULL_TO_BUILT_IN = 5


def calibrate_judges(
    path: Path, encoding: str | None, threshold: int | None, config: Path | None, *, offline: bool, json: bool
) -> int:
    """Give the exit code."""
    settings, env = load_config(config)
    cases, problems = read_labelled(path, encoding)
    if len(cases) < MIN_CLAIMS or len({case.label for case in cases}) < 2:
        raise InputError(
            f"{path} is too little to fit on. Give at least {MIN_CLAIMS} claims, with more than one label."
        )
    panel = build_panel(settings, env, offline=offline)
    judges = [judge for judge in panel.judges if isinstance(judge, LocalJudge)]
    if not judges:
        raise ConfigError("The panel has no local judge to calibrate. Add --offline to fit the default ones.")
    searches = any(case.given is None for case in cases)
    researcher = build_researcher(settings, env, offline=offline, providers=None if searches else [])
    name_recipients(researcher.providers)

    examples = _read(cases, researcher, judges)
    results = [_refit(judge, own, threshold) for judge, own in zip(judges, examples, strict=True)]
    if json:
        emit({"n": len(cases), "unreadable": problems, "judges": results})
    else:
        _print_results(results)
    return InputError.exit_code if problems else 0


def reset_judges(config: Path | None, *, json: bool) -> None:
    _, env = load_config(config)
    judges = [local_judge(model.name, env.home) for model in JUDGE_MODELS]
    fitted = [judge for judge in judges if judge.calibration_path.exists()]
    for judge in fitted:
        with explained_write_errors(judge.calibration_path):
            judge.calibration_path.unlink()
    show(json, {"reset": [judge.name for judge in fitted]}, "The local judges use the built-in calibration.")


def _read(cases: Sequence[Case], researcher: Researcher, judges: Sequence[LocalJudge]) -> list[list[Example]]:
    for judge in judges:
        judge.prepare()
    examples: list[list[Example]] = [[] for _ in judges]
    with progress("Reading", len(cases)) as advance:
        for case in cases:
            evidence = case.evidence(researcher)
            if evidence.every_search_failed:
                raise OutageError(f"Nothing was changed, as the search is down: {evidence.searches[0].error}")
            for judge, own in zip(judges, examples, strict=True):
                own.append(Example(judge.read(case.claim, evidence.passages), case.label, case.claim.text))
            advance()
    return examples


def _refit(judge: LocalJudge, examples: Sequence[Example], threshold: int | None) -> Scores:
    built_in = judge.built_in_calibration
    prior = replace(built_in, threshold=threshold or built_in.threshold)
    trials = {
        "built_in": [prior] * len(examples),
        "fitted": list(held_out(examples, prior, _PULL_TO_BUILT_IN)),
    }
    helps = log_loss(examples, trials["fitted"]) < log_loss(examples, trials["built_in"])
    if helps or threshold:
        write_calibration(judge.calibration_path, fit(examples, prior, _PULL_TO_BUILT_IN) if helps else prior)
    elif judge.calibration_path.exists():
        note(f"{judge.name} keeps its earlier fit. verifyme calibrate --reset removes it.", "yellow")
    result: Scores = {"judge": judge.name, "kept": helps, "threshold": prior.threshold}
    for name, fits in trials.items():
        calls = [call_of(example.reading, own) for example, own in zip(examples, fits, strict=True)]
        scores = score([example.label for example in examples], calls)
        result[name] = {key: scores[key] for key in ("coverage", "precision", "ece", "ece_all")}
    return result


def _print_results(results: Sequence[Scores]) -> None:
    def change(result: Scores, key: str) -> str:
        shown = decimal if key == "ece" else percent
        return f"{shown(result['built_in'][key])} → {shown(result['fitted'][key])}"

    rows = [
        [
            result["judge"],
            *(change(result, key) for key in ("coverage", "precision", "ece")),
            "kept" if result["kept"] else "no better",
        ]
        for result in results
    ]
    print_table([["", "Coverage", "Precision", "ECE", "Fit"], *rows])
    say("Built-in → fitted, scored by cross-validation. To undo: verifyme calibrate --reset")
