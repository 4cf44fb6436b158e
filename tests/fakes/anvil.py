"""Starts Anvil on a free loopback port."""

import json
import re
import shutil
import subprocess
import threading
from urllib.request import ProxyHandler, Request, build_opener

from tests.support import ROOT, missing_tool

# The first accounts of Anvil's published test mnemonic, which it funds at start.
KEYS = (
    "0xac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80",
    "0x59c6995e998f97a5a0044966f0945389dc9e86dae88c7a8412f4603b6b78690d",
    "0x5de4111afa1a4b94908f83103eb1f1706367c2e68ca870fc3fb9a804cdab365a",
    "0x7c852118294e51e653712a81e05800f419141751be58f605c371e15141b007a6",
    "0x47e179ec197488593b187f80a00eb0da91f1b9d0b13f8733639f19c30a34926a",
)
ADDRESSES = (
    "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266",
    "0x70997970C51812dc3A010C7d01b50e0d17dc79C8",
    "0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC",
    "0x90F79bf6EB2c4f870365E785982E1f101E93b906",
    "0x15d34AAf54267DB7D7c367839AAf71A00a2C6A65",
)
_direct = build_opener(ProxyHandler({}))


def post_json(url, body):
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with _direct.open(request, timeout=60) as response:
        return json.load(response)


class Anvil:
    """Use in `with`. Arguments go to the program: `Anvil("--chain-id", 11155111)`."""

    keys = KEYS
    addresses = ADDRESSES

    def __init__(self, *arguments):
        self._arguments = [str(argument) for argument in arguments]

    def __enter__(self):
        program = shutil.which("anvil", path=ROOT / ".tools" / "bin")
        if program is None:
            missing_tool("anvil")
        command = [program, "--host", "127.0.0.1", "--port", "0", *self._arguments]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        for line in self._process.stdout:
            if listening := re.search(r"Listening on (\S+)", line):
                self.url = f"http://{listening[1]}"
                break
        else:
            raise RuntimeError(f"anvil ended with code {self._process.wait()} before it listened")
        self._drain = threading.Thread(target=self._discard_output, daemon=True)
        self._drain.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._drain.join()

    def _discard_output(self):
        with self._process.stdout as output:
            for _ in output:
                pass

    def rpc(self, method, *params):
        answer = post_json(self.url, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def mine(self, blocks=1):
        self.rpc("anvil_mine", hex(blocks))

    def nonce(self, address=ADDRESSES[0]):
        """How many of this account's transactions are mined."""
        return int(self.rpc("eth_getTransactionCount", address, "latest"), 16)
