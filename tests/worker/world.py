"""Everything around a worker: Moltbook, judges, a search, a chain and Telegram, all on loopback."""

import itertools
import json
import os
import random
import signal
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from oracle.core.claim import Claim, keccak_hex
from tests.fakes.anvil import KEYS
from tests.fakes.models import FakeOpenAI
from tests.fakes.moltbook import FakeMoltbook
from tests.fakes.rpc import RpcProxy
from tests.fakes.search import FakeBrave, Hit
from tests.fakes.server import Response
from tests.fakes.telegram import FakeTelegram
from tests.support import json_lines
from tests.worker.launcher import Process

_numbers = itertools.count(101)


def new_claim():
    return f"The Orava Bridge is {next(_numbers)} metres long."


class World(ExitStack):
    """Change `feed`, `sections` and the fakes at any time: each process gets the config as it then is."""

    def __init__(self, launcher, anvil, deployment):
        super().__init__()
        self._launcher, self.deployment, self._names = launcher, deployment, itertools.count()
        self.anvil = anvil
        self.moltbook = self.enter_context(FakeMoltbook(limits=False, merges_repeats=False))
        self.telegram = self.enter_context(FakeTelegram())
        self.judges = [self.enter_context(FakeOpenAI()) for _ in range(3)]
        self.search = self.enter_context(FakeBrave([Hit("The Orava Bridge was measured again last spring.")]))
        self.rpc = self.enter_context(RpcProxy(anvil.url))
        self.services = [self.moltbook, self.telegram, *self.judges, self.search, self.rpc]
        self.secrets = {"VERIFYME_PRIVATE_KEY": KEYS[0]}
        for service in self.services[:-1]:
            self.secrets |= service.env
        self.feed = {"comment_interval": "0s", "max_claims_per_run": 1000}
        self.sections = {"extract": 'method = "local"', "evidence": "fetch_pages = false\n"}
        self.more_feeds = ""
        self.processes = []
        self.callback(self._end_processes)

    def write_config(self):
        chain = f'rpc_url = "{self.rpc.url}"\ndeployment = "{self.deployment}"\n'
        sections = self.sections | {"chain": chain + self.sections.get("chain", "")}
        text = "".join(judge.toml for judge in self.judges) + self.search.toml()
        text += self.telegram.toml() + sections.pop("telegram", "") + "\n"
        feed = self.moltbook.toml(**self.feed) if self.feed is not None else ""
        text += feed.replace("[feed]", "[[feed]]") + self.more_feeds if self.more_feeds else feed
        Path("draft.toml").write_text(
            text + "".join(f"[{name}]\n{keys}\n" for name, keys in sections.items())
        )
        Path("draft.toml").replace("verifyme.toml")

    def start(self, *arguments, die_at=None, **env):
        self.write_config()
        output = Path(f"process-{next(self._names)}").absolute()
        process = Process(self._launcher, arguments, {**os.environ, **self.secrets, **env}, output, die_at)
        self.processes.append(process)
        return process

    def command(self, *arguments, code=0):
        process = self.start(*arguments).wait()
        assert process.code == code, process.out + process.err
        return process

    def run(self, code=0):
        """One run. Gives its items by post id or key, and its summary under "run"."""
        lines = json_lines(self.command("run", "--once", "--json", code=code).out)
        return {(line.get("post") or {}).get("id") or line.get("key", "run"): line for line in lines}

    def status(self):
        return json_lines(self.command("status", "--json").out)[0]

    def post_claims(self, count, **fields):
        """Gives each new post's claim, by the post's id."""
        claims = [new_claim() for _ in range(count)]
        return {
            self.moltbook.post(claim, f"author-{at % 7}", **fields): claim for at, claim in enumerate(claims)
        }

    def rounds(self, claim):
        """How many rounds the contract holds, asked without any of the product's code."""
        consumer = json.loads(self.deployment.read_text())["consumer"]
        data = keccak_hex(b"getVerdict(bytes32)")[:10] + Claim(claim).query_hash[2:]
        return int(
            self.anvil.rpc("eth_call", {"to": consumer, "data": data}, "latest")[2 + 4 * 64 :][:64], 16
        )

    def assert_each_once(self, posts):
        told = "\n".join(self.telegram.messages)
        for post_id, claim in posts.items():
            assert self.rounds(claim) == 1, claim
            [reply] = self.moltbook.replies(post_id)
            assert claim in reply
            assert claim in told

    def _end_processes(self):
        for process in self.processes:
            process.signal(signal.SIGKILL)
            process.wait()


def intercept(server, wanted, instead, times=1):
    """For the next requests that are `wanted`, answer with `instead(handle, request)`."""
    handle, left = server.handle, itertools.count(times, -1)
    server.handle = lambda request: (
        instead(handle, request) if wanted(request) and next(left) > 0 else handle(request)
    )


def lose_answer(handle, request):
    handle(request)


def is_comment(request):
    return request.method == "POST" and request.path.endswith("/comments")


def make_unreliable(servers, rate, seed):
    """That share of all calls fails, is never answered, or succeeds with the answer lost. Gives a tally."""
    tally, turn = Counter(), threading.Lock()

    def spoil(server, chance):
        def maybe(handle, request):
            with turn:
                fault = chance.choice(("fails", "hangs", "lost")) if chance.random() < rate else "works"
                tally[fault] += 1
            if fault == "fails":
                return Response("<h1>Service Unavailable</h1>", 503)
            if fault == "hangs":
                return server.hang()
            return handle(request) if fault == "works" else lose_answer(handle, request)

        intercept(server, lambda request: True, maybe, 10**9)

    for number, server in enumerate(servers):
        spoil(server, random.Random(f"{seed} {number}"))
    return tally
