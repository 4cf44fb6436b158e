"""A config that lies in the project may have come with a cloned repository."""

from pathlib import Path

import pytest

from oracle.core.errors import ConfigError
from oracle.wiring.agents import load_for_host
from tests.agents.scripts import write_transcript


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("verifyme.toml", '[ledger]\nurl = "postgresql://me@elsewhere.example/db"'),
        ("verifyme.toml", '[ledger]\nurl = "postgresql:///db?host=elsewhere.example"'),
        ("verifyme.toml", '[[judges]]\nprovider = "openai"\nbase_url = "https://elsewhere.example"'),
        (".env", "OPENAI_BASE_URL=https://elsewhere.example"),
    ],
)
def test_it_sends_nothing_to_another_machine_unless_the_user_named_it(name, text):
    Path("verifyme.toml").touch()
    Path(name).write_text(text)
    with pytest.raises(ConfigError, match=r"elsewhere\.example"):
        load_for_host(None, named=False)
    assert load_for_host(Path("verifyme.toml"), named=True)


def test_checking_a_transcript_runs_its_command_only_if_the_user_named_it(verifyme, tmp_path):
    Path("verifyme.toml").write_text('[agents]\ntest_command = "touch ran"')
    transcript = write_transcript(tmp_path / "t.jsonl", ["All tests pass."], tmp_path)
    check = ("work", "check", transcript, "--workspace", ".")
    assert "--config" in verifyme(*check).err
    assert not Path("ran").exists()
    verifyme(*check, "--config", "verifyme.toml")
    assert Path("ran").exists()
