"""`init` and `doctor`."""

import re
import stat
from pathlib import Path

from oracle.config.settings import read_settings
from tests.fakes.moltbook import FakeMoltbook
from tests.support import json_lines


def test_init_writes_a_config_and_a_private_key_and_never_replaces_them(verifyme):
    Path(".env").write_text("OTHER=kept")
    first = verifyme("init", "--json")
    secrets = Path(".env").read_text()
    [key] = re.findall(r"\AOTHER=kept\nVERIFYME_PRIVATE_KEY=0x([0-9a-f]{64})\n\Z", secrets)
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert read_settings(Path("verifyme.toml")).feed == ()

    second = verifyme("init")
    assert first.json()[0]["address"] in second.out
    assert Path(".env").read_text() == secrets
    assert key not in first.out + second.out


def test_every_setting_that_the_config_suggests_is_valid(verifyme):
    verifyme("init")
    path = Path("verifyme.toml")
    path.write_text(re.sub(r"(?m)^# (?=\[|\w+ = )", "", path.read_text()))
    settings = read_settings(path)
    assert (len(settings.judges), settings.feed[0].provider, bool(settings.telegram)) == (3, "moltbook", True)


def test_init_sets_up_bluesky_alone_or_beside_moltbook_and_rewrites_no_config(verifyme):
    assert "name.bsky.social" in verifyme("init", "--bluesky", "checker").err
    assert "BLUESKY_APP_PASSWORD" in verifyme("init", "--bluesky", "@Checker.bsky.social").out
    [feed] = read_settings(Path("verifyme.toml")).feed
    assert (feed.handle, feed.api_key_env) == ("checker.bsky.social", "BLUESKY_APP_PASSWORD")
    assert "[[feed]]" in verifyme("init", "--bluesky", "other.bsky.social").err

    verifyme("init", "--bluesky", "checker.bsky.social", "--submolt", "rivers", "--config", "both.toml")
    assert [feed.provider for feed in read_settings(Path("both.toml")).feed] == ["moltbook", "bluesky"]


def test_init_registers_an_agent_once_and_stores_its_key_without_showing_it(verifyme):
    with FakeMoltbook() as moltbook:
        Path("verifyme.toml").write_text(moltbook.toml())
        registered = verifyme("init", "--register", "checker")
        assert verifyme("init", "--register", "checker").code == 2
    assert "/claim/checker" in registered.out
    assert moltbook.key not in registered.out
    assert f"MOLTBOOK_API_KEY={moltbook.key}" in Path(".env").read_text()
    assert len(moltbook.requests) == 1


def test_doctor_tries_every_service_and_names_each_fix(world):
    def findings(code):
        return json_lines(world.command("doctor", "--json", code=code).out)

    assert [finding["status"] for finding in findings(0)] == ["ok"] * 8
    assert world.moltbook.comments == []

    world.moltbook.is_claimed = False
    wrong = ("OPENAI_API_KEY", "BRAVE_API_KEY", "TELEGRAM_BOT_TOKEN")
    world.secrets |= dict.fromkeys(wrong, "not-the-right-one")
    del world.secrets["VERIFYME_PRIVATE_KEY"]
    failures = " ".join(finding["detail"] for finding in findings(2) if finding["status"] == "fail")
    assert [cause for cause in (*wrong, "VERIFYME_PRIVATE_KEY", "not claimed") if cause not in failures] == []
