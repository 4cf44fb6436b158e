"""Votes and settings for chain tests. Run as a program, it settles the numbered votes."""

import subprocess
import sys

from oracle.config.settings import Settings, load_config
from oracle.core.claim import Claim, keccak_hex
from oracle.core.consensus import Verdict
from oracle.core.reply import Answer
from oracle.core.settlement import Vote
from oracle.wiring.chain import open_chain
from oracle.wiring.ledger import open_ledger
from tests.support import ROOT

GWEI = 10**9
TRUE = Verdict(Answer.TRUE, 88, 3)


def vote(number=0, round=1, verdict=TRUE):
    record_hash = keccak_hex(f"record {number} {round}".encode())
    return Vote(Claim(f"Claim number {number} holds."), round, verdict, record_hash)


def settings_for(rpc_url, **chain):
    return Settings.model_validate({"chain": {"rpc_url": rpc_url, **chain}})


def start_settler(*numbers, env=None):
    """A process that prints a line for each vote once it is settled."""
    command = [sys.executable, "-u", "-m", "tests.chain.support", *map(str, numbers)]
    return subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True)


if __name__ == "__main__":
    settings, env = load_config()
    client = open_chain(settings, env, open_ledger(settings, env))
    for number in sys.argv[1:]:
        [settlement] = client.settle([vote(int(number))])
        print(number, settlement.consumer, client.address, settlement.tx_hash)
