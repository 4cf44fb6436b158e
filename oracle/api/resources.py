"""Builds what an `Oracle` works with, once and when first needed, with the user's own parts in place."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from oracle.api.plugins import Feed, Judge, PluggedFeed, PluggedJudge, PluggedSearch, Search, ensure_fits
from oracle.config.judges import ExtractSettings
from oracle.config.settings import load_config
from oracle.core import ports
from oracle.core.errors import InputError
from oracle.judges.panel import JudgePanel
from oracle.ledger import Ledger
from oracle.notify.report import RunReport
from oracle.pipeline import Pipeline
from oracle.wiring.judges import PANEL_SIZE, build_panel
from oracle.wiring.ledger import open_ledger
from oracle.wiring.pipeline import build_pipeline

if TYPE_CHECKING:
    from oracle.chain.client import ChainClient


class Resources:
    def __init__(
        self,
        config: Path | None,
        home: Path | None,
        judges: Sequence[Judge],
        search: Sequence[Search] | None,
        feed: Feed | None,
    ) -> None:
        for protocol, plugins in ((Judge, judges), (Search, search or ()), (Feed, [feed] if feed else ())):
            for plugin in plugins:
                ensure_fits(plugin, protocol)
        self.settings, env = load_config(config)
        self.env = env.at_home(home or env.home)
        self._judges = [PluggedJudge(judge) for judge in judges]
        self._search = None if search is None else [PluggedSearch(provider) for provider in search]
        self._feed = PluggedFeed(feed) if feed else None
        self._lock = threading.RLock()
        self._open = ExitStack()
        self._ledger: Ledger | None = None
        self._chain: ChainClient | None = None
        self._pipelines: dict[tuple[bool, bool, bool], Pipeline] = {}

    def pipeline(self, *, settle: bool, offline: bool, fresh: bool) -> Pipeline:
        """With its chain known to work before any judge is paid."""
        with self._lock:
            if settle and self._chain is None:
                self._chain = self._open.enter_context(closing(self._open_chain()))
            chain, key = self._chain if settle else None, (settle, offline, fresh)
            if key not in self._pipelines:
                self._pipelines[key] = self._build(chain, offline=offline, fresh=fresh)
            pipeline = self._pipelines[key]
        if chain:
            if offline and chain.requests.needs_quorum():
                raise InputError(
                    "This committee has several operators, so settling would publish the claim on chain. "
                    "Add settle=False, or leave out offline."
                )
            chain.ensure_ready()
        return pipeline

    def run_once(self) -> RunReport:
        from oracle.feeds.challenge import ChallengeSolver
        from oracle.wiring.worker import build_context
        from oracle.worker.loop import Worker

        settings, reports, solver = self.settings, list[RunReport](), None
        if len(self._judges) >= PANEL_SIZE:
            # The config's judges are replaced, so neither the extractor nor the solver may ask one.
            settings = settings.model_copy(update={"extract": ExtractSettings(method="local")})
            solver = ChallengeSolver()
        with ExitStack() as resources:
            # A client of its own, as a worker ties its client to its lease.
            chain = resources.enter_context(closing(self._open_chain()))
            pipeline = self._build(chain, offline=False, fresh=False)
            context = build_context(
                settings,
                self.env,
                self.ledger(),
                chain,
                resources,
                pipeline=pipeline,
                feed=self._feed,
                solver=solver,
            )
            Worker(context, chain, reports.append).work(once=True)
        return reports[-1]

    def close(self) -> None:
        with self._lock:
            self._open.close()
            self._ledger, self._chain, self._pipelines = None, None, {}

    def ledger(self) -> Ledger:
        with self._lock:
            if self._ledger is None:
                self._ledger = self._open.enter_context(closing(open_ledger(self.settings, self.env)))
            return self._ledger

    def _open_chain(self) -> "ChainClient":
        from oracle.wiring.chain import open_chain

        return open_chain(self.settings, self.env, self.ledger())

    def _build(self, chain: "ChainClient | None", *, offline: bool, fresh: bool) -> Pipeline:
        panel = self._panel(offline=offline, development_chain=chain is None or chain.is_development)
        return build_pipeline(
            self.settings,
            self.env,
            self.ledger(),
            chain,
            offline=offline,
            fresh=fresh,
            panel=panel,
            providers=self._search,
        )

    def _panel(self, *, offline: bool, development_chain: bool) -> JudgePanel:
        judges: list[ports.Judge] = [*self._judges]
        if offline and (hosted := next((judge for judge in judges if judge.host), None)):
            raise InputError(
                f"offline rules out {hosted.name}, which sends text to {hosted.host}. Drop either."
            )
        if len(judges) < PANEL_SIZE:
            usual = build_panel(self.settings, self.env, offline=offline, development_chain=development_chain)
            if not judges:
                return usual
            judges += usual.judges[: PANEL_SIZE - len(judges)]
        options = self.settings.panel
        return JudgePanel(
            judges, timeout_seconds=options.timeout_seconds, max_concurrency=options.max_concurrency
        )
