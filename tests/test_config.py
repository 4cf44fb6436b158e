from datetime import timedelta
from pathlib import Path

import pytest

from oracle.config.settings import load_config
from oracle.core.errors import ConfigError
from oracle.redaction import redact


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[panel]\ntimeout_second = 3",
            "unknown key panel.timeout_second. Did you mean panel.timeout_seconds?",
        ),
        ("[pannel]\ntimeout_seconds = 3", "Did you mean panel?"),
        ("timeout_seconds = 3", "Did you mean panel.timeout_seconds?"),
        ('[[judges]]\nprovder = "openai"', "Did you mean judges.provider?"),
        ('[[judges]]\nprovider = "openai"\napi_key = "sk-pasted-here"', "judges.api_key_env"),
        ('[judges]\nprovider = "openai"', "[[judges]]"),
        ('[[judges]]\nprovider = "opnai"', "'openai'"),
        ('[chain]\npoll = "soon"', "chain.poll is wrong: write a duration"),
        ("[panel\n", "line 1"),
        ("format = 2", "Upgrade VerifyMe"),
    ],
)
def test_a_wrong_config_says_what_to_change(text, message):
    Path("verifyme.toml").write_text(text)
    with pytest.raises(ConfigError) as raised:
        load_config()
    assert message in str(raised.value)
    assert "sk-pasted-here" not in str(raised.value)


def test_a_config_saved_on_windows_is_read_and_its_paths_start_at_its_folder(tmp_path, monkeypatch):
    path = tmp_path / "elsewhere" / "mine.toml"
    path.parent.mkdir()
    path.write_text('[chain]\r\npoll = "2m"\r\n[[search]]\r\nprovider = "folder"\r\npath = "docs"', "utf-16")
    monkeypatch.setenv("VERIFYME_CONFIG", str(path))
    settings, _ = load_config()
    assert (settings.chain.poll, settings.search[0].path) == (timedelta(minutes=2), path.parent / "docs")


def test_the_environment_wins_over_dotenv_and_secrets_are_masked(monkeypatch):
    Path(".env").write_text('\ufeffFIRST_API_KEY="from-the-file"\r\nSECOND_API_KEY=overridden\r\n')
    monkeypatch.setenv("SECOND_API_KEY", "from-the-shell")
    _, env = load_config()
    assert (env.secret("FIRST_API_KEY"), env.secret("SECOND_API_KEY")) == ("from-the-file", "from-the-shell")
    assert redact("key from-the-file refused") == "key [redacted] refused"
