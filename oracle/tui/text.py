"""Outside text as Rich text. It is never read as markup, and holds nothing that a terminal would obey."""

import datetime

from rich.text import Text

from oracle.core.text import one_line, printable
from oracle.ledger.work import StoredClaim
from oracle.redaction import redact
from oracle.reputation.score import MOST_POINTS, Score
from oracle.reputation.subjects import split_subject

_MARKS = {"verified": ("✓", "green"), "contradicted": ("✗", "bold red"), "unverified": ("?", "yellow")}
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 8


def block(text: object, style: str = "") -> Text:
    return Text(printable(redact(str(text).replace("\r\n", "\n"))), style)


def line(text: object, style: str = "", limit: int = 200) -> Text:
    return block(one_line(redact(str(text)), limit), style)


def status(name: str) -> Text:
    mark, style = _MARKS.get(name, ("·", "dim"))
    return line(f"{mark} {name}", style)


def claim_status(claim: StoredClaim) -> Text:
    """A question counts for nothing, so it must not look like a lie."""
    return line(f"· asked, {claim.status}", "dim") if claim.asked else status(claim.status)


def count(name: str, number: int) -> Text:
    return line(number, _MARKS[name][1] if number else "dim")


def when(at: datetime.datetime) -> Text:
    return line(f"{at.astimezone():%Y-%m-%d %H:%M}", "dim")


def agent(subject: str) -> str:
    """The project's last folder is the part that tells projects apart."""
    _, name, project = split_subject(subject)
    folder = project.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return f"{name} in {folder}" if folder else name


def points(score: Score) -> Text:
    return line(f"{score.points} {score.tier}", "red" if score.at_fault and score.points < 400 else "")


def chart(scores: list[int], width: int) -> Text:
    """Columns on the whole scale, so that a small change looks small. Only the latest fit."""
    room = max(1, width - 6)
    shown = scores[-room:]
    thickness = min(4, room // len(shown))
    heights = [max(1, round(score * _CHART_ROWS * 8 / MOST_POINTS)) for score in shown]
    rows = []
    for row in reversed(range(_CHART_ROWS)):
        label = {_CHART_ROWS - 1: MOST_POINTS, _CHART_ROWS // 2 - 1: MOST_POINTS // 2, 0: 0}.get(row, "")
        bars = "".join(_EIGHTHS[min(8, max(0, height - 8 * row))] * thickness for height in heights)
        rows.append(Text.assemble((f"{label:>4} │", "dim"), (bars, "cyan")))
    return Text("\n").join(rows)
