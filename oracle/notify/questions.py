"""Questions on reality.eth in words and as JSON, for the terminal, the chat and the explorer."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from oracle.core.reality import QuestionReport, Stage, Totals, exact_ether, in_utc, moment_of
from oracle.core.text import one_line

_STAGE_WORDS = {
    Stage.UNSERVED: "not served",
    Stage.NOT_OPEN: "not open yet",
    Stage.OVER_CAP: "over a cap",
    Stage.ARBITRATION: "in arbitration",
}
_HEADLINES = {
    Stage.DISPUTED: "An answer on reality.eth is not ours, and becomes final unless a person acts.",
    Stage.OVER_CAP: "A cap keeps us from answering a question on reality.eth.",
    Stage.ARBITRATION: "A question on which we have a bond has gone to arbitration.",
    Stage.LOST: "We lost a bond on reality.eth.",
}
_FINAL = (Stage.WON, Stage.LOST, Stage.CLOSED)
_MOST_IN_CHAT = 10


def stage_words(stage: Stage) -> str:
    return _STAGE_WORDS.get(stage, stage.value)


def counts_text(totals: Totals) -> str:
    parts = [f"{count:,} {stage_words(stage)}" for stage, count in totals.stages.items()]
    if totals.left_alone:
        parts.append(f"{totals.left_alone:,} left alone for the arbitrator or asker")
    return ", ".join(parts) or "none yet"


def money_text(totals: Totals) -> str:
    amounts = {"at risk": totals.at_risk_wei, "won": totals.won_wei, "lost": totals.lost_wei}
    return ", ".join(f"{exact_ether(wei)} {name}" for name, wei in amounts.items())


def totals_text(totals: Totals) -> str:
    return f"{counts_text(totals).capitalize()}. Bonds: {money_text(totals)}."


def brief(report: QuestionReport) -> str:
    """Both answers, why it stands as it does, and the deadline."""
    progress, is_final = report.progress, report.progress.stage in _FINAL
    parts = [f"Ours: {report.ours.text}."] if report.ours else []
    if progress.standing is not None:
        until = f", until {in_utc(progress.final_at)}" if progress.final_at and not is_final else ""
        parts.append(f"{'Final' if is_final else 'Standing'}: {progress.standing}{until}.")
    return " ".join([*parts, progress.why])


def described(report: QuestionReport) -> Iterator[tuple[str, str]]:
    """Each line of a question's account, with its label."""
    progress, money = report.progress, report.money
    yield "Question", one_line(progress.title, 300)
    yield "Id", report.id
    if report.reopens:
        yield "Reopens", report.reopens
    yield "Stage", f"{stage_words(progress.stage).capitalize()}. {progress.why}"
    if progress.standing is not None:
        label = "Final" if progress.stage in _FINAL else "Standing"
        yield label, f"{progress.standing}, with a bond of {exact_ether(progress.bond_wei)}"
        if progress.final_at and progress.stage not in _FINAL:
            yield "Deadline", in_utc(progress.final_at)
    if ours := report.ours:
        yield "Ours", ours.summary
        yield from (("Reason", reason) for reason in ours.reasons)
        yield from (("Evidence", citation.with_source) for citation in ours.citations)
        yield "Record", ours.record_hash
    for bond in report.bonds:
        place = f"transaction {bond.tx_hash}" if bond.tx_hash else "not confirmed yet"
        yield "Bond", f"{exact_ether(bond.wei)} on {report.research_for(bond).text}, {place}"
    if money.won_wei:
        yield "Won", exact_ether(money.won_wei)
    if money.lost_wei:
        counts = f". It counts against the cap until `verifyme questions clear {report.id[:12]}`."
        yield "Lost", exact_ether(money.lost_wei) + ("" if money.is_cleared else counts)
    elif money.at_risk_wei:
        yield "At risk", exact_ether(money.at_risk_wei)


def alert_text(report: QuestionReport, arbitrator: str, *, is_last_call: bool = False) -> str:
    progress = report.progress
    headline = _HEADLINES.get(progress.stage, "A bond of ours on reality.eth is about to be lost.")
    lines = [f"{'Last call. ' * is_last_call}{headline}"]
    lines += (f"{label}: {text}" for label, text in described(report))
    if progress.stage in (Stage.DISPUTED, Stage.AGREED):
        lines.append(
            f"To contest it, answer with {exact_ether(2 * progress.bond_wei)} from another account, "
            f"or ask the arbitrator {arbitrator} for a ruling."
        )
    return "\n".join(lines)


def chat_paragraph(news: Sequence[QuestionReport], totals: Totals) -> str:
    """Those with a bond of ours come first, as anyone can add to the others."""
    lines = [f"Questions: {counts_text(totals)}. Bonds: {money_text(totals)}."]
    for report in sorted(news, key=lambda report: not report.bonds)[:_MOST_IN_CHAT]:
        title, stage = one_line(report.progress.title, 120), stage_words(report.progress.stage).capitalize()
        lines.append(f"{stage}, {report.id[:12]}: “{title}” {brief(report)}")
    if len(news) > _MOST_IN_CHAT:
        lines.append(f"`verifyme questions list` shows the other {len(news) - _MOST_IN_CHAT:,}.")
    return "\n".join(lines)


def question_json(report: QuestionReport) -> dict[str, Any]:
    progress, ours, money = report.progress, report.ours, report.money
    return {
        "id": report.id,
        "question": progress.title,
        "reopens": report.reopens,
        "stage": progress.stage,
        "why": progress.why,
        "standing_answer": progress.standing,
        "standing_bond_wei": progress.bond_wei,
        "deadline": progress.final_at and moment_of(progress.final_at).isoformat(),
        "ours": ours
        and {
            "status": ours.status,
            "answer": ours.text,
            "confidence": ours.confidence,
            "model_count": ours.model_count,
            "unanimous": ours.is_unanimous,
            "reasons": ours.reasons,
            "quotes": [asdict(citation) for citation in ours.citations],
            "record_hash": ours.record_hash,
        },
        "bonds": [
            {
                "answer": report.research_for(bond).text,
                "wei": bond.wei,
                "tx_hash": bond.tx_hash,
                "record_hash": bond.record_hash,
            }
            for bond in report.bonds
        ],
        "at_risk_wei": money.at_risk_wei,
        "won_wei": money.won_wei,
        "lost_wei": money.lost_wei,
    }
