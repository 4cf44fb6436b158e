"""The scores as tables and sentences, for the terminal and the report alike."""

from oracle.evaluation.metrics import FAILED, Interval, Scores

Table = list[list[str]]
"""The first row is the heading."""


def percent(share: float | None, interval: Interval | None = None) -> str:
    if share is None:
        return "–"
    return f"{share:.1%}" + (f" ({100 * interval[0]:.0f}–{100 * interval[1]:.0f})" if interval else "")


def decimal(value: float | None, places: int = 3) -> str:
    return "–" if value is None else f"{value:.{places}f}"


def score_table(summary: Scores) -> Table:
    named = [
        ("Panel", summary),
        *((judge["judge"], judge) for judge in summary["judges"]),
        (f"Always {summary['baseline']['answer']}", summary["baseline"]),
    ]
    heading = ["", "Accuracy", "Macro-F1", "Coverage", "Precision", "of TRUE", "of FALSE", "ECE", "Seconds"]
    return [[*heading, "USD"]] + [
        [
            name,
            percent(scores["accuracy"], scores["accuracy_interval"]),
            percent(scores["macro_f1"], scores["macro_f1_interval"]),
            percent(scores["coverage"]),
            percent(scores["precision"], scores["precision_interval"]),
            *map(percent, scores["precision_by_answer"].values()),
            decimal(scores["ece"]),
            decimal(scores["seconds_per_claim"], 2),
            decimal(scores["cost_usd_per_claim"], 5) if scores["cost_usd_per_claim"] != 0 else "0",
        ]
        for name, scores in named
    ]


def confusion_table(scores: Scores) -> Table:
    rows = scores["confusion"]
    answers = [*rows, FAILED] if any(row[FAILED] for row in rows.values()) else list(rows)
    return [["Label", *(f"said {answer}" for answer in answers)]] + [
        [label, *(str(row[answer]) for answer in answers)] for label, row in rows.items()
    ]


def findings(summary: Scores) -> list[str]:
    """What the tables do not show at a glance."""
    gain, shared = summary["over_best_judge"], summary["shared_errors"]
    low, high = gain["accuracy_interval"]
    standing = "beats" if low > 0 else "is behind" if high < 0 else "is within chance of"
    lines = [
        f"In accuracy the panel {standing} its best judge, {gain['judge']}: "
        f"{100 * gain['accuracy']:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f}).",
        f"Two judges share a wrong answer on {percent(shared['rate'])} of the claims, "
        f"and a wrong TRUE or FALSE on {percent(shared['firm_rate'])}.",
    ]
    lines += [
        f"{' and '.join(pair['judges'])}: {percent(pair['rate'])}, "
        f"against {percent(pair['by_chance'])} if they erred independently."
        for pair in shared["pairs"]
    ]
    for judge in summary["judges"]:
        if failed := sum(row[FAILED] for row in judge["confusion"].values()):
            lines.append(f"{judge['judge']} failed on {failed} of the claims, which count as wrong.")
    if summary["evidence_found"] is not None:
        lines.append(f"The search found {percent(summary['evidence_found'])} of a claim's own passages.")
    return lines


LEGEND = (
    "Coverage is the share of claims answered TRUE or FALSE. Precision and calibration error (ECE) are of "
    "those answers. Brackets hold 95% intervals. Seconds and US dollars are for one claim."
)
