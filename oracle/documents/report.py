"""The marked-up report: one page that needs no other file, and runs no script."""

import base64
import datetime
import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from markupsafe import Markup

from oracle.core.text import Span, printable
from oracle.documents.blocks import Block
from oracle.documents.findings import Finding, Mark, count_marks
from oracle.documents.statements import Sentence, Unchecked

_FOLDER = Path(__file__).parent / "templates"
_STYLE = (_FOLDER / "report.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()

CONTENT_POLICY = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, slots=True)
class _Piece:
    """A stretch of a block: marked with its numbered findings, passed over, or plain."""

    text: str
    notes: list[tuple[int, Finding]] = field(default_factory=list)
    unchecked: Unchecked | None = None

    @property
    def mark(self) -> Mark:
        return min((finding.mark for _, finding in self.notes), key=list(Mark).index)


def render_report(
    name: str,
    blocks: Sequence[Block],
    sentences: Sequence[Sentence],
    findings: Sequence[Finding],
    links: Mapping[str, str],
) -> str:
    """`links` go at the top, for a report that a site serves."""
    numbered = list(enumerate(findings, 1))
    notes: dict[int, dict[Span, list[tuple[int, Finding]]]] = defaultdict(lambda: defaultdict(list))
    for number, finding in numbered:
        notes[id(finding.sentence.block)][finding.span].append((number, finding))
    passed_over: dict[int, dict[Span, Unchecked]] = defaultdict(dict)
    for sentence in sentences:
        for statement in sentence.statements:
            if isinstance(statement.claim, Unchecked):
                passed_over[id(sentence.block)][statement.span] = statement.claim
    records = [finding.outcome.record for finding in findings if finding.outcome and finding.outcome.record]
    return _TEMPLATES.get_template("report.html").render(
        name=name,
        links=links,
        style=Markup(_STYLE),
        policy=CONTENT_POLICY,
        counts=count_marks(findings),
        total=len(findings),
        unchecked=sum(map(len, passed_over.values())),
        contradicted=[(number, finding) for number, finding in numbered if finding.mark is Mark.FALSE],
        rows=[(block, _pieces(block, notes[id(block)], passed_over[id(block)])) for block in blocks],
        judges=list(dict.fromkeys(ballot.judge for record in records for ballot in record.ballots)),
        today=datetime.datetime.now(datetime.UTC).date(),
    )


def _pieces(
    block: Block, notes: dict[Span, list[tuple[int, Finding]]], passed_over: dict[Span, Unchecked]
) -> list[_Piece]:
    pieces, at = [], 0
    for span in sorted({*notes, *passed_over}):
        marked = _Piece(block.text[slice(*span)], notes.get(span, []), passed_over.get(span))
        pieces += [_Piece(block.text[at : span[0]]), marked]
        at = span[1]
    return [piece for piece in (*pieces, _Piece(block.text[at:].replace("\r\n", "\n"))) if piece.text]
