import subprocess
import sys

import pytest

from oracle.cli.app import COMMANDS


def test_the_help_lists_every_command_and_imports_none():
    code = "import sys; from oracle.cli.main import run; run(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(COMMANDS) <= set(words)
    assert {word for word in words if word.startswith("oracle.cli.")} == {
        f"oracle.cli.{name}" for name in ("main", "app", "options")
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_loads(verifyme, name):
    assert verifyme(name, "--help").out.startswith(f"Usage: verifyme {name} ")


def test_a_mistyped_command_gets_the_nearest_one(verifyme):
    result = verifyme("chek")
    assert (result.code, "Did you mean 'check'?" in result.err) == (2, True)


@pytest.mark.parametrize("command", [("show", "One."), ("belief", "guard", "One.")])
def test_the_config_may_be_named_before_the_command(verifyme, command):
    result = verifyme("--config", "lost.toml", *command)
    assert (result.code, "lost.toml" in result.err) == (2, True)
