"""The judges, search and Telegram that a release ran against, and that today's code finds again."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.fakes.models import FakeOpenAI
from tests.fakes.search import FakeSearxng, Hit
from tests.fakes.telegram import FakeTelegram
from tests.released.dumps import CHAIN_KEY

SOURCE = "The Orava Bridge was measured again last spring."
_AT_A_SET_TIME = """
import sys, time_machine
time_machine.travel(float(sys.argv.pop(1))).start()
from oracle.cli.main import main
main()
"""


class Services(ExitStack):
    def __init__(self, home, ports=(0, 0, 0, 0)):
        """`ports` are those of the three judges and the search."""
        super().__init__()
        self.judges = [self._serve(FakeOpenAI, ports[seat], model=f"judge-{seat + 1}") for seat in range(3)]
        self.search = self._serve(FakeSearxng, ports[3], [Hit(SOURCE, url="https://example.org/orava")])
        self.telegram = self.enter_context(FakeTelegram())
        self.env = {**os.environ, **self.judges[0].env, **self.telegram.env, "VERIFYME_HOME": str(home)}

    def _serve(self, fake, port, *arguments, **options):
        return self.enter_context(type(fake.__name__, (fake,), {"port": port})(*arguments, **options))

    def write_config(self, more=""):
        services = "".join(judge.toml for judge in self.judges) + self.search.toml() + self.telegram.toml()
        offline = '[extract]\nmethod = "local"\n[evidence]\nfetch_pages = false\n'
        Path("verifyme.toml").write_text(services + offline + more)

    def script(self, script):
        for judge in self.judges:
            judge.script = script

    def ballots_paid(self):
        """How many, by claim."""
        return Counter(asked.claim for judge in self.judges for asked in judge.asked)

    def start_release(self, python, *arguments, stall="never"):
        command = [python, Path(__file__).with_name("stalling.py"), CHAIN_KEY, stall, *arguments]
        process = self.enter_context(subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL))
        self.callback(process.kill)
        return process

    def run_today(self, *arguments, at):
        """Today's command, with its clock started at this Unix time. It must succeed."""
        command = [sys.executable, "-c", _AT_A_SET_TIME, str(at), *arguments]
        ran = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False, timeout=240)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran
