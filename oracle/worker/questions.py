"""The part of `status` and of the operator's page that tells of reality.eth's questions."""

from dataclasses import asdict

from oracle.core.reality import Stage
from oracle.core.text import one_line, plural
from oracle.ledger import Ledger
from oracle.ledger.reality_reports import QuestionReports
from oracle.notify.questions import brief, stage_words, totals_text
from oracle.worker.health import Problem, Section

_MOST_ROWS = 10
_NEEDS_A_PERSON = {
    Stage.DISPUTED: "An answer that is not ours stands on {}, and becomes final unless a person acts.",
    Stage.OVER_CAP: "A cap keeps us from answering {}.",
}
_ADVICE = "`verifyme questions list` shows each deadline."


def questions_section(ledger: Ledger) -> Section:
    reports = QuestionReports(ledger)
    if (totals := reports.totals()) is None:
        return Section("questions", "Questions", None)
    return Section(
        "questions",
        "Questions",
        asdict(totals),
        totals_text(totals),
        ("Question", "Stage", "How it stands"),
        [
            (one_line(report.progress.title, 120), stage_words(report.progress.stage), brief(report))
            for report in reports.listed(limit=_MOST_ROWS)
        ],
        [
            Problem(text.format(plural(count, "question")), _ADVICE, is_failure=False)
            for stage, text in _NEEDS_A_PERSON.items()
            if (count := totals.stages.get(stage))
        ],
        "/questions",
    )
