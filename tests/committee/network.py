"""A committee on Anvil. Each member has its own key, ledger, config, judges and search."""

from contextlib import ExitStack, closing
from datetime import timedelta
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from oracle.chain.plans import CommitteePlan
from oracle.config.environment import Environment
from oracle.config.settings import read_settings
from oracle.ledger import Ledger
from oracle.ledger.verdicts import Verdicts
from oracle.wiring.chain import deploy_contracts, open_chain
from oracle.wiring.committee import build_request_service
from oracle.wiring.pipeline import build_pipeline
from tests.fakes.anvil import KEYS, Anvil
from tests.fakes.models import FakeOpenAI
from tests.fakes.search import FakeSearxng, Hit
from tests.samples import CLAIM, SENTENCE

WINDOW = 3600


@cache
def empty_ledger():
    """Copying one takes far less time than migrating."""
    with TemporaryDirectory() as folder:
        Ledger(Path(folder)).close()
        return Path(folder, "ledger.db").read_bytes()


class Member:
    def __init__(self, network, number):
        self._network = network
        self.folder = network.folder / f"member-{number}"
        self.folder.mkdir()
        (self.folder / "ledger.db").write_bytes(empty_ledger())
        self.judge = network.enter_context(FakeOpenAI())
        self.search = network.enter_context(FakeSearxng([Hit(SENTENCE, "https://example.org/danube")]))
        self.config = self.folder / "verifyme.toml"
        self.config.write_text(
            f"{self.judge.toml * 3}{self.search.toml()}[evidence]\nfetch_pages = false\n"
            f"[chain]\nrpc_url = '{network.anvil.url}'\ndeployment = '../deployment.json'\npoll = '0.5s'\n"
        )
        self.variables = self.judge.env | {
            "VERIFYME_HOME": str(self.folder),
            "VERIFYME_CONFIG": str(self.config),
            "VERIFYME_PRIVATE_KEY": KEYS[number],
        }
        self.env = Environment(self.variables)

    def configure(self, text):
        """Add to `[chain]`, or add sections."""
        self.config.write_text(self.config.read_text() + text)

    @property
    def settings(self):
        return read_settings(self.config)

    @cached_property
    def ledger(self):
        return self._network.enter_context(closing(Ledger(self.folder)))

    @cached_property
    def chain(self):
        return self._network.enter_context(closing(open_chain(self.settings, self.env, self.ledger)))

    @cached_property
    def pipeline(self):
        parts = (self.settings, self.env, self.ledger)
        return build_pipeline(*parts, self.chain)

    @property
    def claims_judged(self):
        return [asked.claim for asked in self.judge.asked[::3]]

    @property
    def open_polls(self):
        return Verdicts(self.ledger).open_polls(self.chain.scope)

    def service(self, **options):
        return build_request_service(self.settings, self.ledger, self.chain, self.pipeline, **options)

    def serve(self):
        served = self.service().serve()
        assert not served.errors
        return served


class Network(ExitStack):
    """The first operator owns the committee, and `asker` is no operator."""

    def __init__(self, folder, size, cooldown=0, governance_delay=86400, node=None):
        super().__init__()
        self.folder = folder
        self.anvil = self.enter_context(node or Anvil())
        self.operators = [Member(self, number) for number in range(size)]
        self.asker = Member(self, 4)
        times = (timedelta(seconds=seconds) for seconds in (WINDOW, cooldown, governance_delay))
        plan, owner = CommitteePlan(Anvil.addresses[:size], None, None, *times), self.operators[0]
        deploy_contracts(owner.settings, owner.env, owner.ledger, plan)[0].close()

    def ask(self, claim=CLAIM, **terms):
        requests = self.asker.chain.requests
        return requests.made_by(requests.publish(claim, **terms)).id

    def request(self, request_id):
        return self.asker.chain.requests.request(request_id)

    def read(self, function, *arguments):
        return self.asker.chain.committee.contract.read(function, *arguments)

    def verdict(self, claim=CLAIM):
        return self.asker.chain.read(claim.query_hash)

    def now(self):
        return self.asker.chain.node.next_block_time()

    def wait(self, seconds):
        """Move the chain's clock. Like an idle chain, it makes no block."""
        self.anvil.rpc("evm_increaseTime", seconds)

    def serve(self, *seats):
        for seat in seats:
            self.operators[seat].serve()
