"""The loopback services around a worker, and the worker itself as a child process."""

import itertools
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from oracle.core.claim import Claim, keccak_hex
from oracle.judges.hosted import MAX_CONCURRENCY
from tests.fakes.anvil import KEYS, Anvil
from tests.fakes.models import FakePanel, vote
from tests.fakes.moltbook import FakeMoltbook
from tests.fakes.postgres import postgres_server
from tests.fakes.search import FakeSearxng, Hit
from tests.fakes.telegram import FakeTelegram
from tests.support import VERIFYME

SEARCH_SECONDS = 0.3
JUDGE_SECONDS = (0.8, 1.0, 1.2)

_SYLLABLES = ("bar", "dor", "fen", "gal", "kin", "lom", "mar", "nov", "pel", "ros", "tal", "ven")
_NAME = re.compile(rf"\b(?:{'|'.join(_SYLLABLES)}){{4}}\b", re.IGNORECASE)
_SNIPPETS = (
    "The {} Bridge was measured again last spring. Surveyors published the figures in May.",
    "Work on the {} Bridge began after the flood. Its length in metres stands on a plaque at the north end.",
    "A long queue forms at the {} Bridge on market days. The council has twice put off a second crossing.",
    "Visitors to {} often ask how long the bridge is. The town museum keeps the drawings of its engineer.",
    "The river at {} is wide and slow. Ferries crossed it for three centuries before there was a bridge.",
)


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Services(ExitStack):
    """Moltbook with its limits lifted, SearXNG, the three providers' judges, Telegram and Anvil.

    Searches and judges take their usual time unless `instant`. With no `block_seconds`, mining is instant.
    The ledger is in SQLite unless `postgres`.
    """

    def __init__(
        self, *, block_seconds: int | None = None, instant: bool = False, postgres: bool = False
    ) -> None:
        super().__init__()
        self._has_postgres = postgres
        self.ledger_url: str | None = None
        self._block_seconds = block_seconds
        self._pace = 0 if instant else 1
        names = ["".join(parts).title() for parts in itertools.product(_SYLLABLES, repeat=4)]
        random.Random(1).shuffle(names)
        self._names = enumerate(names)

    def __enter__(self) -> "Services":
        with ExitStack() as started:
            self.folder = Path(started.enter_context(tempfile.TemporaryDirectory(prefix="verifyme-bench-")))
            self.anvil = started.enter_context(Anvil())
            self.moltbook = started.enter_context(FakeMoltbook(limits=False, merges_repeats=False))
            self.telegram = started.enter_context(FakeTelegram())
            self.search = started.enter_context(FakeSearxng(self._find))
            self.panel = started.enter_context(FakePanel(*map(self._judge, JUDGE_SECONDS)))
            if self._has_postgres:
                self.ledger_url = started.enter_context(postgres_server(fsync=True))()
            self._deploy()
            self.push(started.pop_all())
        return self

    def post_claims(self, count: int) -> dict[str, str]:
        """Gives each new post's claim, by the post's id. No two claims share a search."""
        posts = {}
        for number, name in itertools.islice(self._names, count):
            claim = f"The {name} Bridge is {100 + number} metres long."
            posts[self.moltbook.post(claim, f"author-{number % 50}")] = claim
        return posts

    @contextmanager
    def worker(
        self,
        *arguments: str,
        rpc_url: str = "",
        timeouts: Mapping[str, int] | None = None,
        open_calls: int = MAX_CONCURRENCY,
        **feed: str | int,
    ) -> Iterator[subprocess.Popen[bytes]]:
        """`verifyme run`, which must end well. It has default settings but for addresses and what is given.

        `timeouts` are in seconds, by section. `open_calls` limits this worker's requests to each judge.
        """

        def timeout(section: str, key: str = "timeout_seconds = {}") -> str:
            return f"\n{key.format(timeouts[section])}\n" if timeouts else "\n"

        config = self.panel.toml + self.search.toml() + self.telegram.toml() + timeout("telegram")
        config += self.moltbook.toml(max_claims_per_run=1000, comment_interval="0s", **feed) + timeout("feed")
        config += f"[panel]\nmax_concurrency = {open_calls}{timeout('panel')}"
        config += f'[ledger]\nurl = "{self.ledger_url}"\n' if self.ledger_url else ""
        config += '[extract]\nmethod = "local"\n'
        config += f"[evidence]\nfetch_pages = false\ndaily_searches = 100_000{timeout('evidence')}"
        config += f'[chain]\nrpc_url = "{rpc_url or self.anvil.url}"\ndeployment = "{self._deployment_path}"'
        config += timeout("chain", 'rpc_timeout = "{}s"')
        # Replaced whole, as another worker may be reading it.
        (self.folder / "next.toml").write_text(config)
        (self.folder / "next.toml").replace(self.folder / "verifyme.toml")
        log = self.folder / "worker.log"
        with log.open("ab") as output:
            process = subprocess.Popen(
                [*VERIFYME, "run", *arguments], cwd=self.folder, env=self._env, stdout=output, stderr=output
            )
        try:
            yield process
            process.send_signal(signal.SIGTERM)
            if process.wait(60):
                raise RuntimeError(f"The worker ended with {process.returncode}:\n{log.read_text()[-2000:]}")
        finally:
            process.kill()
            process.wait()

    def wait_for(self, condition: Callable[[], object], worker: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + 180
        while not condition():
            if worker.poll() is not None or time.monotonic() > deadline:
                log = (self.folder / "worker.log").read_text()
                raise RuntimeError(f"The worker stopped short:\n{log[-2000:]}")
            time.sleep(0.005)

    def is_answered(self, post_id: str) -> bool:
        """Whether the latest comment is on this post, and has passed its challenge."""
        latest = self.moltbook.comments[-1:]
        return any((c["post_id"], c["verification_status"]) == (post_id, "verified") for c in latest)

    def ensure_done(self, posts: Mapping[str, str]) -> None:
        """Each claim was put once to each judge, stands as TRUE in round 1, and has one visible reply."""
        asked = Counter(question.claim for judge in self.panel.fakes for question in judge.asked)
        shown = {c["post_id"] for c in self.moltbook.comments if c["verification_status"] == "verified"}
        self.ensure_answered_once(posts)
        for post_id, claim in posts.items():
            if (found := (asked[claim], post_id in shown)) != (len(JUDGE_SECONDS), True):
                raise RuntimeError(f"“{claim}” has (ballots, shown) = {found}.")

    def ensure_answered_once(self, posts: Mapping[str, str]) -> None:
        """Each claim stands as TRUE in round 1, and has one reply."""
        for post_id, claim in posts.items():
            replies = [claim in reply for reply in self.moltbook.replies(post_id)]
            if (found := (self._answer_and_round(claim), replies)) != ((1, 1), [True]):
                raise RuntimeError(f"“{claim}” has ((answer, round), replies) = {found}.")

    def _answer_and_round(self, claim: str) -> tuple[int, int]:
        data = keccak_hex(b"getVerdict(bytes32)")[:10] + Claim(claim).query_hash[2:]
        words = self.anvil.rpc("eth_call", {"to": self.deployment["consumer"], "data": data}, "latest")[2:]
        return int(words[:64], 16), int(words[4 * 64 : 5 * 64], 16)

    def _deploy(self) -> None:
        home = self.folder / "home"
        self._env = {name: value for name, value in os.environ.items() if not name.startswith("VERIFYME_")}
        self._env |= self.panel.env | self.moltbook.env | self.telegram.env
        self._env |= {"VERIFYME_HOME": str(home), "VERIFYME_PRIVATE_KEY": KEYS[0]}
        command = [*VERIFYME, "deploy", "--rpc-url", self.anvil.url]
        deploy = subprocess.run(command, cwd=self.folder, env=self._env, capture_output=True, text=True)
        if deploy.returncode:
            raise RuntimeError(f"The contracts were not deployed:\n{deploy.stderr}")
        self._deployment_path = home / "deployments" / "31337.json"
        self.deployment = json.loads(self._deployment_path.read_text())
        if self._block_seconds:
            self.anvil.rpc("evm_setIntervalMining", self._block_seconds)

    def _find(self, query: str) -> list[Hit]:
        time.sleep(SEARCH_SECONDS * self._pace)
        name = _NAME.findall(query)[0]
        return [
            Hit(text.format(name), f"https://site-{at}.example/{name}", f"{name} Bridge")
            for at, text in enumerate(_SNIPPETS)
        ]

    def _judge(self, seconds: float) -> Callable[[object], object]:
        def script(_: object) -> object:
            time.sleep(seconds * self._pace)
            return vote()

        return script
