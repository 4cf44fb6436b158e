"""What a run did, and its wording for a chat."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from oracle.core.approval import Kind, count_of
from oracle.core.job import Outcome
from oracle.core.post import Post
from oracle.core.reality import QuestionReport, Totals
from oracle.core.text import one_line, plural
from oracle.notify.questions import chat_paragraph

_STATE_WORDS = {"no_claim": "with no claim", "waiting": "kept for later", "pending": "waiting for a quorum"}


@dataclass(frozen=True, slots=True)
class Entry:
    """What became of one item of the queue. `reply_state` is None where no reply is due."""

    key: str
    state: str
    post: Post | None = None
    reason: str | None = None
    outcome: Outcome | None = None
    reply: str | None = None
    reply_state: str | None = None
    reply_note: str | None = None


@dataclass(frozen=True, slots=True)
class Cost:
    """`judges_usd` leaves out the `unpriced` replies, whose models have no known price."""

    tokens: int = 0
    searches: int = 0
    fees_gwei: int = 0
    judges_usd: float = 0
    unpriced: int = 0

    def __str__(self) -> str:
        parts = [f"{self.tokens:,} tokens"]
        if self.judges_usd:
            parts[0] += f" (judges {'at least ' * bool(self.unpriced)}${self.judges_usd:.4f})"
        searches = "1 search" if self.searches == 1 else f"{self.searches:,} searches"
        parts += [searches, f"{self.fees_gwei / 1e9:.6f} ETH in fees"]
        return ", ".join(parts) if self.tokens or self.searches or self.fees_gwei else "nothing"


@dataclass(frozen=True, slots=True)
class RunReport:
    """`errors` made the run fail, at least in part. `exit_code` says whether trying again can help."""

    entries: Sequence[Entry] = ()
    errors: Sequence[str] = ()
    alerts: Sequence[str] = ()
    seconds: float = 0
    cost: Cost = field(default_factory=Cost)
    queued: int = 0
    exit_code: int = 0
    # Sent now, to posts that an earlier report told of.
    late_replies: int = 0
    # All that waits for a person, from whichever run.
    held: Mapping[Kind, int] = field(default_factory=dict)
    # Those on reality.eth that have changed, and the totals of all.
    questions: Sequence[QuestionReport] = ()
    question_totals: Totals | None = None

    @property
    def status(self) -> str:
        return "error" if self.errors else "ok"

    @property
    def is_idle(self) -> bool:
        return not (self.entries or self.errors or self.late_replies or self.questions)

    @property
    def summary(self) -> str:
        counts = Counter(entry.state for entry in self.entries)
        parts = [
            f"{count} {_STATE_WORDS.get(state, state)}" for state, count in sorted(counts.items(), key=_rank)
        ]
        if late := self.late_replies:
            parts.append(f"{late} delayed {'reply' if late == 1 else 'replies'} sent")
        if self.questions:
            parts.append(f"news of {plural(len(self.questions), 'question')}")
        return ", ".join([*(parts or ["nothing new"]), *[f"{self.queued} in the queue"] * bool(self.queued)])


def chat_text(report: RunReport, tx_url: Callable[[str], str | None]) -> str:
    paragraphs = [f"VerifyMe run: {report.status}, {report.seconds:.1f} s. {report.summary.capitalize()}."]
    paragraphs += [count_of(report.held)] if report.held else []
    paragraphs += [f"Error: {error}" for error in report.errors]
    if report.questions and report.question_totals:
        paragraphs.append(chat_paragraph(report.questions, report.question_totals))
    for entry in report.entries:
        name = (entry.post.url if entry.post else None) or entry.key
        if entry.outcome and (settlement := entry.outcome.settlement):
            verdict = entry.outcome.verdict
            agreed = settlement.ruling_words or f"{verdict.confidence}%, {verdict.model_count} judges agreed"
            lines = [
                f"{verdict.answer} ({'rejected' if verdict.rejected else agreed})",
                one_line(entry.outcome.claim.text, 300),
                f"Post: {name}" if entry.post else f"Item: {name}",
                f"Round {settlement.round}: {tx_url(tx_hash) or tx_hash}"
                if (tx_hash := settlement.tx_hash)
                else f"Round {settlement.round}: block {settlement.block_number}",
            ]
            if entry.reply_state not in (None, "sent"):
                lines.append(f"Reply: {entry.reply_state}. {entry.reply_note or ''}".strip())
            paragraphs.append("\n".join(lines))
        elif entry.state == "parked":
            paragraphs.append(f"Parked {name}: {entry.reason}\nTo try again: verifyme retry {entry.key}")
    if not report.is_idle:
        paragraphs.append(f"Cost: {report.cost}.")
    return "\n\n".join(paragraphs)


def _rank(counted: tuple[str, int]) -> tuple[bool, str]:
    return counted[0] != "settled", counted[0]
