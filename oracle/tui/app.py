"""The application: its keys, and the way from one screen to the next."""

from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.widgets import Input

from oracle.ledger import Ledger
from oracle.ledger.work import WorkLog
from oracle.reputation.store import Reputation
from oracle.tui.views import (
    EvidenceView,
    SearchView,
    SessionsView,
    Sources,
    TrustView,
    VerificationsView,
    View,
)

_VIEWS: dict[str, type[View]] = {
    "trust": TrustView,
    "evidence": EvidenceView,
    "verifications": VerificationsView,
}


class Viewer(App[None]):
    TITLE = "VerifyMe"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #heading { padding: 0 1; background: $panel; text-style: bold; }
    #chart { padding: 1; }
    Rows, Branches, ScrollPane { height: 1fr; }
    ScrollPane { padding: 1; }
    Input { margin: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back"),
        Binding("t", "open('trust')", "Trust"),
        Binding("e", "open('evidence')", "Evidence"),
        Binding("v", "open('verifications')", "Verifications"),
        Binding("slash", "search", "Search"),
        Binding("r", "reload", "Reload"),
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c", "quit", show=False),
    ]

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self._sources = Sources(WorkLog(ledger), Reputation(ledger))

    def get_default_screen(self) -> View:
        return SessionsView(self._sources)

    def action_open(self, name: str) -> None:
        view = self.screen
        if isinstance(view, View) and type(view) is not _VIEWS[name] and (place := view.place).session:
            self.push_screen(_VIEWS[name](self._sources, place))

    def action_search(self) -> None:
        if isinstance(self.screen, SearchView):
            self.screen.query_one(Input).focus()
        else:
            self.push_screen(SearchView(self._sources))

    def action_reload(self) -> None:
        if isinstance(self.screen, View):
            self.screen.reload()
