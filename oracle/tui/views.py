"""The screens. Each reads the ledger when it opens, and again on `r`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Input, Static, Tree

from oracle.core.errors import VerifyMeError
from oracle.ledger.work import StoredClaim, StoredSession, WorkLog
from oracle.reputation.store import Reputation
from oracle.tui import text

MOST_ROWS = 500


@dataclass(frozen=True, slots=True)
class Sources:
    work: WorkLog
    reputation: Reputation


@dataclass(frozen=True, slots=True)
class Place:
    """What the cursor is on."""

    session: StoredSession | None = None
    claim: StoredClaim | None = None


def _vim(down: str, up: str) -> list[BindingType]:
    return [Binding("j", down, show=False), Binding("k", up, show=False)]


class Rows(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = _vim("cursor_down", "cursor_up")

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="css")

    def show(self, headings: Sequence[str], rows: Iterable[Sequence[Text]]) -> None:
        cursor, cells = self.cursor_row, list(rows)
        self.clear(columns=True)
        # Left to itself, the table may be drawn before it has measured its columns, and stay cut.
        for at, heading in enumerate(headings):
            self.add_column(heading, width=max([len(heading), *(row[at].cell_len for row in cells)]))
        self.add_rows(cells)
        self.move_cursor(row=cursor)


class Branches(Tree[StoredClaim]):
    BINDINGS: ClassVar[list[BindingType]] = _vim("cursor_down", "cursor_up")


class ScrollPane(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = _vim("scroll_down", "scroll_up")


class View(Screen[None]):
    def __init__(self, sources: Sources, place: Place | None = None) -> None:
        super().__init__()
        self.sources = sources
        self.opened_at = place or Place()

    @property
    def place(self) -> Place:
        return self.opened_at

    def compose(self) -> ComposeResult:
        yield Static(id="heading", markup=False)
        yield from self.body()
        yield Footer()

    def body(self) -> ComposeResult:
        yield Rows()

    def load(self) -> str:
        """Fill the body, and give the heading."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        try:
            heading = self.load()
        except VerifyMeError as error:
            heading = f"{error} Press r to try again."
        self.query_one("#heading", Static).update(text.line(heading, limit=400))


class SessionsView(View):
    sessions: Sequence[StoredSession] = ()

    @property
    def place(self) -> Place:
        return Place(self.sessions[self.query_one(Rows).cursor_row] if self.sessions else None)

    def load(self) -> str:
        self.sessions = self.sources.work.sessions(limit=MOST_ROWS)
        scores = {name: self.sources.reputation.score(name) for name in {it.subject for it in self.sessions}}
        rows = (
            (
                text.when(session.last_at),
                text.line(text.agent(session.subject), limit=30),
                text.points(scores[session.subject]),
                *(
                    text.count(name, getattr(session, name))
                    for name in ("verified", "contradicted", "unverified")
                ),
                text.line(session.host_id, "dim", 40),
            )
            for session in self.sessions
        )
        self.query_one(Rows).show(("Last claim", "Agent", "Score", "✓", "✗", "?", "Session"), rows)
        if not self.sessions:
            return "No agent's work is recorded yet. Connect one with `verifyme install`."
        return f"Sessions: {_how_many(self.sessions)}"

    def on_data_table_row_selected(self) -> None:
        self.app.push_screen(ClaimsView(self.sources, self.place))


class ClaimsView(View):
    claims: Sequence[StoredClaim] = ()

    @property
    def place(self) -> Place:
        if not self.claims:
            return self.opened_at
        claim = self.claims[self.query_one(Rows).cursor_row]
        return Place(self.opened_at.session or self.sources.work.session(claim.session), claim)

    def load(self) -> str:
        session = self.opened_at.session
        self.show(self.sources.work.claims(session.id) if session else ())
        return f"Claims of {text.agent(session.subject)}: {len(self.claims)}" if session else ""

    def show(self, claims: Sequence[StoredClaim]) -> None:
        self.claims = claims
        rows = ((text.claim_status(it), text.line(it.type, "dim"), text.line(it.text)) for it in claims)
        self.query_one(Rows).show(("Status", "Type", "Claim"), rows)

    def on_data_table_row_selected(self) -> None:
        self.app.push_screen(EvidenceView(self.sources, self.place))


class SearchView(ClaimsView):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "app.focus_next", show=False)]

    def body(self) -> ComposeResult:
        yield Input(placeholder="Words of a claim, its target or its reason", compact=True)
        yield Rows()

    def load(self) -> str:
        self.show(self.sources.work.search(self.query_one(Input).value, limit=MOST_ROWS))
        return f"Search: {_how_many(self.claims)}"

    def on_input_changed(self) -> None:
        self.reload()

    def on_input_submitted(self) -> None:
        self.query_one(Rows).focus()


class EvidenceView(View):
    """One claim's receipts, or with none chosen, those of the session's claims."""

    def body(self) -> ComposeResult:
        yield ScrollPane(Static(id="receipts", markup=False))

    def load(self) -> str:
        session, chosen = self.place.session, self.place.claim
        claims = self.sources.work.claims(session.id) if session else []
        claims = [claim for claim in claims if chosen is None or claim.id == chosen.id][-MOST_ROWS:]
        self.query_one("#receipts", Static).update(Text("\n\n\n").join(map(_receipts, claims)))
        return f"Evidence for {text.agent(session.subject)}" if session else ""


class VerificationsView(View):
    """The session's claims, each joined to its ruling and to the receipts that the ruling rests on."""

    @property
    def place(self) -> Place:
        node = self.query_one(Branches).cursor_node
        return Place(self.opened_at.session, node.data if node else None)

    def body(self) -> ComposeResult:
        yield Branches("")

    def load(self) -> str:
        tree, session = self.query_one(Branches), self.opened_at.session
        tree.auto_expand = False
        tree.reset(text.line(text.agent(session.subject) if session else "", "bold")).root.expand()
        for claim in self.sources.work.claims(session.id) if session else ():
            label = Text(" ").join([text.claim_status(claim), text.line(claim.text)])
            ruling = tree.root.add(label, claim, expand=True).add(text.line(claim.reason), claim, expand=True)
            for receipt in claim.receipts:
                ruling.add_leaf(text.line(_receipt_heading(receipt), "dim"), claim)
        return "Verifications: each claim, its ruling, and the receipts behind that"

    def on_tree_node_selected(self) -> None:
        self.app.push_screen(EvidenceView(self.sources, self.place))


class TrustView(View):
    def body(self) -> ComposeResult:
        yield Static(id="chart", markup=False)
        yield Rows()

    def load(self) -> str:
        subject = self.place.session.subject if self.place.session else ""
        steps, score = self.sources.reputation.history(subject), self.sources.reputation.score(subject)
        scores = [*(step.score.points for step in steps), score.points]
        self.query_one("#chart", Static).update(text.chart(scores, self.app.size.width - 2))
        rows = (
            (
                text.when(step.at),
                text.line(step.score.points),
                text.status(step.outcome.status if step.outcome else "reset"),
                text.line(step.outcome.text if step.outcome else ""),
            )
            for step in reversed(steps[-MOST_ROWS:])
        )
        self.query_one(Rows).show(("When", "Score", "Outcome", "Claim"), rows)
        return f"Trust in {text.agent(subject)}: {score.points}, {score.tier} ({score.low} to {score.high})"

    def on_resize(self) -> None:
        self.reload()


def _how_many(rows: Sequence[object]) -> str:
    return f"the latest {MOST_ROWS}" if len(rows) == MOST_ROWS else str(len(rows))


def _receipt_heading(receipt: dict[str, object]) -> str:
    facts = [
        f"{name.replace('_', ' ')} {receipt[name]}"
        for name in ("exit_code", "line")
        if receipt.get(name) is not None
    ]
    return f"{receipt.get('source')}: {receipt.get('summary')}" + (f" ({', '.join(facts)})" if facts else "")


def _receipts(claim: StoredClaim) -> Text:
    lines = [
        Text("  ").join([text.claim_status(claim), text.block(claim.text, "bold")]),
        Text("  ").join([text.when(claim.at), text.line(f"{claim.type} {claim.target or ''}", "dim")]),
        text.block(claim.reason),
    ]
    for receipt in claim.receipts:
        lines += [Text(), text.block(_receipt_heading(receipt), "cyan")]
        lines += [text.block(f"  │ {row}") for row in str(receipt.get("excerpt") or "").splitlines()]
    return Text("\n").join(lines)
