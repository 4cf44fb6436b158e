"""Builds each configured service as a run would, and tries it."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from oracle.chain.networks import ether
from oracle.chain.reader import ChainReader
from oracle.chain.reality import RealityContract
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.config.worker import FeedSettings
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, OutageError, VerifyMeError
from oracle.core.evidence import Passage
from oracle.core.ports import Judge, SearchProvider
from oracle.core.reply import GarbledReplyError, parse_opinion
from oracle.evidence.providers.wikipedia import CONTACT_ADVICE, Wikipedia
from oracle.feeds.bluesky import Bluesky
from oracle.feeds.moltbook import Moltbook
from oracle.judges.prompt import build_prompt
from oracle.ledger import Ledger
from oracle.ledger.schema import now
from oracle.redaction import redact
from oracle.wiring.chain import open_worker_chain
from oracle.wiring.evidence import build_researcher
from oracle.wiring.judges import build_panel
from oracle.wiring.ledger import open_ledger
from oracle.wiring.worker import build_feed, build_telegram
from oracle.worker.limits import Limits

_CLAIM = Claim("The Danube is a river in Europe.")
_PASSAGES = (Passage("The Danube is the second-longest river in Europe.", title="Danube"),)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """`status` is ok, warn or fail."""

    subject: str
    status: str
    detail: str
    exit_code: int = 0


class _WarningError(Exception):
    """It works, but needs a look."""


def check_up(settings: Settings, env: Environment) -> Iterator[Diagnosis]:
    with ExitStack() as resources:
        checkup = _Checkup(settings, env, resources)
        while checkup.due:
            subject, check = checkup.due.pop(0)
            try:
                if (detail := check()) is not None:
                    yield Diagnosis(subject, "ok", redact(detail))
            except _WarningError as warning:
                yield Diagnosis(subject, "warn", redact(str(warning)))
            except VerifyMeError as error:
                yield Diagnosis(subject, "fail", redact(str(error)), error.exit_code)


class _Checkup:
    """A check gives what it found, or adds the checks that it makes possible to `due`."""

    def __init__(self, settings: Settings, env: Environment, resources: ExitStack) -> None:
        self._settings = settings
        self._env = env
        self._resources = resources
        self._development = True
        self.due: list[tuple[str, Callable[[], str | None]]] = [
            ("ledger", self._ledger),
            ("judges", self._panel),
            ("search", self._searches),
            ("telegram", self._telegram),
        ]

    def _ledger(self) -> str:
        ledger = self._resources.enter_context(closing(open_ledger(self._settings, self._env)))
        self.due[:0] = [("chain", partial(self._chain, ledger))]
        self.due[1:1] = [("feed", partial(self._feed, entry, ledger)) for entry in self._settings.feed]
        return f"Postgres on {ledger.url.host}" if ledger.is_postgres else f"SQLite, {ledger.url.database}"

    def _chain(self, ledger: Ledger) -> str:
        chain = self._resources.enter_context(closing(open_worker_chain(self._settings, self._env, ledger)))
        self._development = chain.is_development
        if reality := self._settings.reality:
            contract = RealityContract(chain.node, reality.address)
            self.due.insert(0, ("reality", partial(_reality, contract, reality.mode)))
        role = "has no deployment of its own"
        if isinstance(chain, ChainReader):
            chain.ensure_ready()
            role = "is an operator"
            if chain.host:
                self.due.insert(0, ("chain logs", partial(_old_logs, chain)))
        balance = chain.balance_wei()
        found = f"{chain.address} {role} on {chain.name}, with {ether(balance)}"
        if balance < self._settings.worker.low_balance_eth * 10**18:
            raise _WarningError(f"{found}. That is below worker.low_balance_eth: top it up.")
        return found

    def _feed(self, settings: FeedSettings, ledger: Ledger) -> str:
        feed = build_feed(settings, self._env, ledger, self._resources)
        name, listing = feed.account().name, feed.list_posts(now())
        if isinstance(feed, Moltbook) and not feed.is_claimed():
            raise ConfigError(f"The agent {name} is not claimed, so it cannot comment. Open its claim link.")
        if problem := Limits(ledger, feed.name).why_paused(settings.max_failed_challenges):
            raise _WarningError(f"Replies are paused. {problem}")
        if listing.problems:
            raise _WarningError(" ".join(listing.problems[:3]))
        if isinstance(feed, Bluesky):
            return self._bluesky(feed, settings)
        return f"{feed.source} lists {len(listing.posts)} posts" + (f"; we are {name}" if name else "")

    def _bluesky(self, feed: Bluesky, settings: FeedSettings) -> str:
        labelled = (
            "is labelled as a bot" if feed.is_labelled_as_bot() else "gets the bot label before it replies"
        )
        found = f"{feed.source} is logged in, and {labelled}"
        if settings.links and not self._settings.worker.public_url:
            raise _WarningError(
                f"{found}. A reply has little room for evidence: set worker.public_url, so that it links "
                "to the verdict's page."
            )
        return found

    def _panel(self) -> None:
        panel = build_panel(self._settings, self._env, development_chain=self._development)
        self.due[:0] = [(f"judge {judge.name}", partial(self._judge, judge)) for judge in panel.judges]

    def _judge(self, judge: Judge) -> str:
        if judge.host is None:
            return "runs on this machine, and is downloaded on first use; not tried"
        deadline = time.monotonic() + self._settings.panel.timeout_seconds
        reply = judge.ask(_CLAIM, _PASSAGES, build_prompt(_CLAIM, _PASSAGES), deadline)
        if reply.error:
            raise OutageError(reply.error)
        try:
            opinion = parse_opinion(reply.text)
        except GarbledReplyError as error:
            raise ConfigError(f"It answers, but {error}. Choose another model.") from None
        return f"{reply.model} at {judge.host} answered {opinion.answer} in {reply.milliseconds} ms"

    def _searches(self) -> None:
        providers = build_researcher(self._settings, self._env).providers
        self.due[:0] = [(f"search {provider.name}", partial(_search, provider)) for provider in providers]

    def _telegram(self) -> str | None:
        if (chat := self._settings.telegram) is None:
            return None
        telegram = build_telegram(chat, self._env, self._resources)
        name = telegram.bot_name()
        telegram.send("VerifyMe doctor: run reports will arrive in this chat.")
        return f"@{name} sent a test message to chat {chat.chat_id}"


def _reality(contract: RealityContract, mode: str) -> str:
    contract.ensure_served()
    return f"reality.eth at {contract.address} is followed in the mode {mode}"


def _old_logs(chain: ChainReader) -> None:
    if not chain.keeps_old_logs():
        raise _WarningError(
            "The node drops old logs. Verdicts can still be read, but only this machine's ledger then knows "
            "their transactions and votes. For audits, add a node that keeps logs to chain.rpc_url."
        )


def _search(provider: SearchProvider) -> str:
    found = f"{len(provider.search('Danube river'))} results for a test query"
    if isinstance(provider, Wikipedia) and provider.lacks_contact:
        raise _WarningError(f"{found}. {CONTACT_ADVICE}")
    return found
