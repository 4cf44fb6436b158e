"""Starts Anvil and four operators, each a real `verifyme run`, and has them settle one request.

It needs no key. Each operator has its own ledger and a panel of local models, and searches the
example documents.
"""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from eth_account import Account
from web3 import HTTPProvider, Web3

ROOT = Path(__file__).resolve().parent.parent
VERIFYME = [sys.executable, "-m", "oracle"]
OPERATORS = 4
CLAIM = "The Danube flows through ten countries."
LOCAL_PANEL = '[[judges]]\nprovider = "local"\n' * 3


class Member:
    """A key, a state folder and a config."""

    def __init__(self, folder: Path, rpc_url: str, judges: str) -> None:
        self.folder = folder
        self._key = f"0x{secrets.token_hex(32)}"
        self.address = Account.from_key(self._key).address
        folder.mkdir()
        documents = json.dumps(str(ROOT / "examples" / "documents"), ensure_ascii=False)
        (folder / "verifyme.toml").write_text(
            f'{judges}\n[[search]]\nprovider = "folder"\npath = {documents}\n\n'
            f'[chain]\nrpc_url = "{rpc_url}"\ndeployment = "../deployment.json"\npoll = "1s"\n',
            encoding="utf-8",
        )
        (folder / ".env").write_text(f"VERIFYME_HOME={folder}\nVERIFYME_PRIVATE_KEY={self._key}\n", "utf-8")

    def start(self, *arguments: str, **options: object) -> subprocess.Popen:
        # The user's own key and config must play no part.
        env = {name: value for name, value in os.environ.items() if not name.startswith("VERIFYME_")}
        return subprocess.Popen([*VERIFYME, *arguments], cwd=self.folder, env=env, **options)

    def run(self, *arguments: str, watching: dict[str, subprocess.Popen] | None = None) -> None:
        print(f"\n{self.folder.name}$ verifyme {subprocess.list2cmdline(arguments)}", flush=True)
        with running(self.start(*arguments)) as command:
            while command.poll() is None:
                for name, process in (watching or {}).items():
                    if process.poll() is not None:
                        sys.exit(f"{name} stopped with exit code {process.returncode}.")
                time.sleep(0.1)
        if command.returncode:
            sys.exit(f"That failed with exit code {command.returncode}.")


@contextmanager
def running(process: subprocess.Popen) -> Iterator[subprocess.Popen]:
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        process.wait()


@contextmanager
def anvil() -> Iterator[Web3]:
    program = shutil.which("anvil", path=ROOT / ".tools" / "bin") or shutil.which("anvil")
    if program is None:
        sys.exit("Anvil is missing. Run `make devnet`, which installs it.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running(subprocess.Popen([program, "--quiet", "--port", str(port)], start_new_session=True)) as node:
        web3 = Web3(HTTPProvider(f"http://127.0.0.1:{port}", {"proxies": {"http": ""}}))
        while not web3.is_connected():
            if node.poll() is not None:
                sys.exit(f"Anvil stopped with exit code {node.returncode}.")
            time.sleep(0.1)
        yield web3


def show_logs(operators: list[Member]) -> None:
    for operator in operators:
        lines = (operator.folder / "run.log").read_text("utf-8", "replace").splitlines()
        print(f"\nThe log of {operator.folder.name} ends:", *lines[-8:], sep="\n", file=sys.stderr)


def download_models() -> None:
    """Here, where the progress shows, and once for all four."""
    from oracle.judges.local.catalog import DEFAULT_MODELS, EMBEDDER, find_model
    from oracle.judges.local.store import model_files

    for model in (EMBEDDER, *map(find_model, DEFAULT_MODELS)):
        model_files(model, offline=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claim", nargs="?", default=CLAIM)
    parser.add_argument("--keep", action="store_true", help="leave it all running until Ctrl-C")
    parser.add_argument(
        "--judges", type=Path, metavar="FILE", help="[[judges]] to use, in place of local ones"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    judges = options.judges.read_text("utf-8") if options.judges else LOCAL_PANEL
    if not options.judges:
        download_models()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="verifyme-devnet-")))
        web3 = stack.enter_context(anvil())
        names = ["asker", *(f"operator-{number}" for number in range(1, OPERATORS + 1))]
        asker, *operators = members = [Member(folder / n, web3.provider.endpoint_uri, judges) for n in names]
        for member in members:
            web3.provider.make_request("anvil_setBalance", [member.address, hex(10 * 10**18)])
        seats = (f"--operator={operator.address}" for operator in operators)
        asker.run("deploy", *seats, "--voting-window=10m", "--cooldown=10s", "--governance-delay=1m")

        workers = {}
        for operator in operators:
            log = stack.enter_context((operator.folder / "run.log").open("wb"))
            worker = operator.start("run", stdout=log, stderr=log)
            workers[operator.folder.name] = stack.enter_context(running(worker))
        print(f"\n{OPERATORS} operators are running, each in its own folder under {folder}.")
        try:
            asker.run("request", options.claim, "--fee=0.004", "--wait", watching=workers)
        except SystemExit:
            show_logs(operators)
            raise

        # The slowest operator's vote may have come after the quorum.
        shown = asker.start("show", options.claim, "--json", stdout=subprocess.PIPE).communicate()[0]
        voters = [vote["operator"] for vote in json.loads(shown)["settlement"]["votes"]]
        voter = next(operator for operator in operators if operator.address in voters)
        voter.run("audit", options.claim)
        voter.run("committee", "withdraw")
        if options.keep:
            print(
                f"\nStill running. Try `verifyme request` in {asker.folder}. Ctrl-C stops it all.", flush=True
            )
            signal.pause()


if __name__ == "__main__":
    from oracle.core.errors import VerifyMeError

    try:
        main()
    except VerifyMeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
