"""The evaluation as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from oracle.core.text import printable
from oracle.evaluation.metrics import Scores, bets, precision_by_coverage, reliability
from oracle.evaluation.tables import LEGEND, Table, confusion_table, findings, score_table
from oracle.evaluation.trials import Trial
from oracle.redaction import redact

Point = tuple[float, float]

_MAX_MISTAKES = 50
_COLOURS = ("currentColor", "#e69f00", "#3d9bd4", "#009e73", "#cc79a7", "#d55e00")
_SIDE, _LEFT, _TOP = 300, 56, 10
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
.table { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .3rem .7rem; border-bottom: 1px solid #8885 }
#mistakes td:nth-child(n+4) { overflow-wrap: anywhere; min-width: 12rem }
figure { display: inline-block; vertical-align: top; margin: 0 2rem 1rem 0; width: 26rem; max-width: 100% }
svg text { font-size: 12px; fill: currentColor }
.key span { margin-right: 1.5rem; white-space: nowrap }
"""


def render_report(title: str, trials: Sequence[Trial], summary: Scores) -> str:
    labels = [trial.label for trial in trials]
    calls = {"Panel": [trial.verdict for trial in trials]}
    calls |= {name: [trial.ballots[name] for trial in trials] for name in trials[0].ballots}
    placed = {name: bets(labels, own) for name, own in calls.items()}
    calibration = {
        name: [(found.confidence, found.right) for found in reliability(own)] for name, own in placed.items()
    }
    trade_off = {name: precision_by_coverage(own, len(trials)) for name, own in placed.items()}
    key = "".join(
        f'<span><b style="color:{_colour(n)}">●</b> {_text(name)}</span> ' for n, name in enumerate(calls)
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evaluation of {_text(title)}</title>
<style>{_STYLE}</style>
<h1>Evaluation of {_text(title)}</h1>
<p>{summary["n"]} claims. {LEGEND}</p>
{_table(score_table(summary))}
<ul>{"".join(f"<li>{_text(line)}</li>" for line in findings(summary))}</ul>
<h2>Can the confidence be trusted?</h2>
<p class="key">{key}</p>
<figure>{_chart("Reliability diagram", calibration, "Stated confidence", "Share right", diagonal=True)}
<figcaption>Reliability diagram. Points below the diagonal are overconfident.</figcaption></figure>
<figure>{_chart("Precision against coverage", trade_off, "Coverage", "Precision")}
<figcaption>Precision against coverage, taking the most confident answers first.</figcaption></figure>
<h2>The panel's confusion matrix</h2>
{_table(confusion_table(summary))}
<h2>Confident mistakes</h2>
<div id="mistakes">{_mistakes(trials)}</div>
</html>
"""


def _mistakes(trials: Sequence[Trial]) -> str:
    wrong = [
        trial
        for trial in sorted(trials, key=lambda trial: -(trial.verdict.confidence or 0))
        if (answer := trial.verdict.answer) and answer.is_firm and answer is not trial.label
    ]
    if not wrong:
        return "<p>No TRUE or FALSE verdict was wrong.</p>"
    rows = [
        [str(t.verdict.confidence), str(t.verdict.answer), t.label, t.claim, t.quote, t.source]
        for t in wrong[:_MAX_MISTAKES]
    ]
    heading = ["Confidence", "Verdict", "Label", "Claim", "Quote", "Source"]
    count = f"<p>Wrong TRUE or FALSE verdicts: {len(wrong)}. The most confident come first.</p>"
    return count + _table([heading, *rows])


def _table(table: Table) -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    body = row(table[0], "th") + "".join(row(cells, "td") for cells in table[1:])
    return f'<div class="table"><table>{body}</table></div>'


def _chart(
    name: str, lines: Mapping[str, Sequence[Point]], across: str, up: str, *, diagonal: bool = False
) -> str:
    """Shares against shares. An axis starts at a half where no point is below that."""
    points = [point for line in lines.values() for point in line]
    lowest = min((value for point in points for value in point[0 if diagonal else 1 :]), default=0)
    bottom = 0.5 if lowest >= 0.5 else 0
    left = bottom if diagonal else 0

    def place(x: float, y: float) -> Point:
        return round(_LEFT + _SIDE * (x - left) / (1 - left), 1), round(
            _TOP + _SIDE * (1 - y) / (1 - bottom), 1
        )

    foot, parts = _TOP + _SIDE, []
    for step in range(6):
        tick = left + (1 - left) * step / 5, bottom + (1 - bottom) * step / 5
        x, y = place(*tick)
        parts += [
            f'<path d="M{x} {_TOP}V{foot}M{_LEFT} {y}h{_SIDE}" stroke="#8884"/>',
            f'<text x="{x}" y="{foot + 18}" text-anchor="middle">{tick[0]:.0%}</text>',
            f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{tick[1]:.0%}</text>',
        ]
    if diagonal:
        parts.append(f'<path d="M{_LEFT} {foot}l{_SIDE} -{_SIDE}" stroke="#888" stroke-dasharray="4"/>')
    for number, line in reversed(list(enumerate(lines.values()))):
        placed, colour = [place(*point) for point in line], _colour(number)
        path = " ".join(f"{x},{y}" for x, y in placed)
        width = 1.5 if number else 2.5
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>')
        if len(placed) <= 10:
            parts += [f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>' for x, y in placed]
    parts += [
        f'<text x="{_LEFT + _SIDE / 2}" y="{foot + 38}" text-anchor="middle">{across}</text>',
        f'<text transform="translate(12 {_TOP + _SIDE / 2}) rotate(-90)" text-anchor="middle">{up}</text>',
    ]
    size = f"{_LEFT + _SIDE + 20} {foot + 46}"
    return f'<svg viewBox="0 0 {size}" role="img" aria-label="{name}">{"".join(parts)}</svg>'


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def _text(text: str) -> str:
    return escape(printable(redact(text)))
