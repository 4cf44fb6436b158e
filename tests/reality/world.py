"""Around a worker that serves reality.eth: its published bytecode on Anvil, judges and Telegram."""

import itertools
import json
import os
from contextlib import ExitStack
from pathlib import Path

from scripts.market_contracts import ARBITRATION_FEE_WEI, DAY_SECONDS, SEPARATOR, pass_time, question_in
from tests.fakes.anvil import ADDRESSES, KEYS
from tests.fakes.models import FakeOpenAI, vote
from tests.fakes.rpc import RpcProxy
from tests.fakes.telegram import FakeTelegram

US, OWNER, ASKER, LIAR, STRANGER = ADDRESSES
MILLI = 10**15
NO, YES, TOO_SOON, INVALID = 0, 1, 2**256 - 2, 2**256 - 1
QUESTION = "Did Spain win the Harbour Cup final?"
FACT = "Spain won the Harbour Cup final on Sunday."
ASKING = "uint256,string,address,uint32,uint32,uint256,uint256"


class World(ExitStack):
    """Change `settings`, `sections` and the fakes at any time: each command gets the config as it then is."""

    def __init__(self, anvil, reality, arbitrator, verifyme, monkeypatch):
        super().__init__()
        self.anvil, self.reality, self.arbitrator, self._verifyme = anvil, reality, arbitrator, verifyme
        self.judges = [self.enter_context(FakeOpenAI()) for _ in range(3)]
        self.telegram = self.enter_context(FakeTelegram())
        self.node = self.enter_context(RpcProxy(anvil.url))
        self.settings = {
            "address": reality.address,
            "from_block": int(anvil.rpc("eth_blockNumber"), 16) + 1,
            "arbitrators": [arbitrator.address],
            "mode": "challenge",
            "max_bond_eth": 0.01,
            "max_at_risk_eth": 0.1,
        }
        self.sections, self.chain_keys, self._nonces = "", "", itertools.count()
        for name, value in {
            "VERIFYME_PRIVATE_KEY": KEYS[0],
            **self.telegram.env,
            **self.judges[0].env,
        }.items():
            monkeypatch.setenv(name, value)
        Path("news").mkdir()
        Path("news/final.txt").write_text(FACT)
        self.panel_says("Yes")

    def panel_says(self, answer, confidence=95):
        for judge in self.judges:
            judge.script = vote(answer, confidence)

    @property
    def researched(self):
        return len(self.judges[0].asked)

    @property
    def alerts(self):
        return [text for text in self.telegram.messages if text.startswith("VerifyMe alert")]

    def write_config(self):
        keys = "".join(f"{name} = {json.dumps(value)}\n" for name, value in self.settings.items())
        Path("verifyme.toml").write_text(
            "".join(judge.toml for judge in self.judges)
            + f'[[search]]\nprovider = "folder"\npath = "news"\n{self.telegram.toml()}'
            + f'[chain]\nrpc_url = "{self.node.url}"\n{self.chain_keys}\n[reality]\n{keys}\n{self.sections}'
        )

    def command(self, *arguments, code=0):
        self.write_config()
        done = self._verifyme(*arguments)
        assert done.code == code, done.out + done.err
        return done

    def start(self, launcher, *arguments, die_at=None):
        from tests.worker.launcher import Process

        self.write_config()
        output = Path(f"process-{next(self._nonces)}").absolute()
        process = Process(launcher, arguments, dict(os.environ), output, die_at)
        self.callback(process.wait)
        self.callback(process.signal, 9)
        return process

    def run(self, code=0):
        """One run. Gives the questions that it tells of by id, and its summary under "run"."""
        lines = self.command("run", "--once", "--json", code=code).json()
        return {bytes.fromhex(line["id"][2:]) if "id" in line else "run": line for line in lines}

    def shown(self, question):
        return self.command("questions", "show", question.hex(), "--json").json()[0]

    def ask(self, *parameters, template=0, asker=ASKER, bounty=0, **terms):
        asking = self._asking(parameters, template, **terms)
        return question_in(self.reality.send(asker, f"askQuestionWithMinBond({ASKING})", *asking, wei=bounty))

    def reopen(self, question):
        asking = self._asking((), 0)
        return question_in(
            self.reality.send(STRANGER, f"reopenQuestion({ASKING},bytes32)", *asking, question)
        )

    def _asking(self, parameters, template, arbitrator=None, timeout=DAY_SECONDS, opens_at=0, min_bond=0):
        text = SEPARATOR.join(parameters or (QUESTION, "", "en"))
        arbitrator = arbitrator or self.arbitrator.address
        return template, text, arbitrator, timeout, opens_at, next(self._nonces), min_bond

    def new_template(self, content):
        return int(self.reality.send(ASKER, "createTemplate(string)", content)["logs"][0]["topics"][1], 16)

    def answer(self, question, answer, wei=MILLI, by=LIAR):
        self.reality.send(
            by, "submitAnswer(bytes32,bytes32,uint256)", question, answer.to_bytes(32), 0, wei=wei
        )
        return question

    def wrongly_answered(self, *parameters, **terms):
        return self.answer(self.ask(*parameters, **terms), NO)

    def request_arbitration(self, question):
        self.arbitrator.send(
            LIAR, "requestArbitration(bytes32,uint256)", question, 0, wei=ARBITRATION_FEE_WEI
        )

    def rule(self, question, answer, answerer=LIAR):
        ruling = "submitAnswerByArbitrator(bytes32,bytes32,address)"
        self.arbitrator.send(OWNER, ruling, question, answer.to_bytes(32), answerer)

    def wait(self, seconds=DAY_SECONDS + 1):
        pass_time(self.anvil.rpc, seconds)

    def now(self):
        return int(self.anvil.rpc("eth_getBlockByNumber", "latest", False)["timestamp"], 16)

    def standing(self, question):
        """The answer and its bond, asked without any of the product's code."""
        return tuple(self.reality.read(f"{name}(bytes32)", question) for name in ("getBestAnswer", "getBond"))

    def our_bonds(self, question):
        """The amount of each of our answers that the chain holds."""
        topics = [None, f"0x{question.hex()}", f"0x{US[2:].lower():0>64}"]
        logs = self.anvil.rpc(
            "eth_getLogs", {"fromBlock": "0x0", "address": self.reality.address, "topics": topics}
        )
        return [int(log["data"][130:194], 16) for log in logs if len(log["data"]) == 2 + 5 * 64]

    def held_by_contract(self):
        return int(self.anvil.rpc("eth_getBalance", self.reality.address, "latest"), 16)
