import tomllib
from pathlib import Path

import pytest

from oracle.config.environment import Environment
from oracle.config.settings import Settings, read_settings
from oracle.core.ballot import cast_ballot
from oracle.core.consensus import tally
from oracle.core.errors import ConfigError
from oracle.wiring.judges import build_panel
from tests.fakes.models import HANG, RUBBISH, FakeCompatible, FakePanel, Status, vote
from tests.judges.test_panel import CLAIM, EVIDENCE

KEYS = {
    "OPENAI_API_KEY": "key-of-openai",
    "GEMINI_API_KEY": "key-of-gemini",
    "ANTHROPIC_API_KEY": "key-of-claude",
}


@pytest.fixture
def panel_of(home):
    def build(judges=(), variables=None, **options):
        table = tomllib.loads(judges) if isinstance(judges, str) else {"judges": judges}
        env = Environment({"VERIFYME_HOME": str(home), **(variables or {})})
        return build_panel(Settings.model_validate(table), env, **options)

    return build


def hosts(panel):
    return [judge.host for judge in panel.judges]


def test_each_key_brings_its_provider_and_local_judges_fill_the_rest(panel_of):
    assert hosts(panel_of()) == [None] * 3
    assert hosts(panel_of(variables={"ANTHROPIC_API_KEY": "key-of-claude"})) == [
        "api.anthropic.com",
        None,
        None,
    ]
    assert None not in hosts(panel_of(variables=KEYS))
    assert not any("#" in judge.name for judge in panel_of([{"provider": "local"}] * 3).judges)


@pytest.mark.parametrize("judges", [[], [{"provider": "openai"}, {"provider": "local"}]])
def test_offline_only_local_judges_sit(panel_of, judges):
    assert hosts(panel_of(judges, KEYS, offline=True)) == [None] * 3


@pytest.mark.parametrize(
    ("judges", "variables", "options", "words"),
    [
        ([], KEYS, {"development_chain": False}, "List each"),
        ([{"provider": "openai"}], KEYS, {"development_chain": False, "offline": True}, "--offline"),
        ([{"provider": "gemini"}], {}, {}, "GEMINI_API_KEY is not set"),
        (
            [{"provider": "openai", "base_url": "http://127.0.0.1/v1", "api_key_env": "MINE"}],
            KEYS,
            {},
            "MINE",
        ),
        ([{"provider": "anthropic", "base_url": "https://other.example"}], KEYS, {}, "api_key_env"),
        ([], KEYS | {"OPENAI_BASE_URL": "other.example"}, {}, "OPENAI_BASE_URL"),
        ([], {"OPENAI_API_KEY": "“key-of-openai”"}, {}, "Copy the key again"),
        ([{"provider": "local"}] * 4, {}, {}, "Set model"),
    ],
)
def test_a_panel_that_cannot_be_built_as_meant_is_refused(panel_of, judges, variables, options, words):
    with pytest.raises(ConfigError, match=words):
        panel_of(judges, variables, **options)


def test_a_key_pasted_in_place_of_its_variable_is_refused_and_not_shown():
    Path("a.toml").write_text('[[judges]]\nprovider = "openai"\napi_key_env = "sk-proj-abc123"')
    with pytest.raises(ConfigError, match="not the key itself") as refusal:
        read_settings(Path("a.toml"))
    assert "abc123" not in str(refusal.value)


def test_a_compatible_server_is_not_sent_the_openai_key(panel_of):
    with FakeCompatible() as fake:
        (reply,) = panel_of(fake.toml, KEYS).ask(CLAIM, EVIDENCE)[1]
    assert reply.error is None
    assert not any("Authorization" in request.headers for request in fake.requests)


def test_the_three_providers_get_the_same_prompt_and_their_replies_are_priced(panel_of):
    with FakePanel() as fakes:
        panel = panel_of(fakes.toml + "input_usd_per_million = 1\noutput_usd_per_million = 5", fakes.env)
        prompt, replies = panel.ask(CLAIM, EVIDENCE)
    assert {(fake.asked[0].system, fake.asked[0].user) for fake in fakes.fakes} == {
        (prompt.system, prompt.user)
    }
    assert [panel.cost_usd(reply) for reply in replies] == [
        pytest.approx(0.00014),
        None,
        pytest.approx(0.0014),
    ]


@pytest.mark.parametrize(
    ("scripts", "answer", "reason"),
    [
        ((vote("FALSE"), RUBBISH, vote("FALSE")), "FALSE", None),
        ((vote("TRUE"), vote("FALSE"), vote("UNVERIFIABLE")), "UNVERIFIABLE", "no_majority"),
        ((vote("TRUE"), RUBBISH, RUBBISH), "UNVERIFIABLE", "no_majority"),
        ((vote("TRUE"), RUBBISH, Status(401)), "UNVERIFIABLE", "outage"),
        ((HANG, HANG, HANG), "UNVERIFIABLE", "outage"),
    ],
)
def test_what_the_providers_do_leads_to_the_right_verdict(panel_of, scripts, answer, reason):
    with FakePanel(*scripts) as fakes:
        toml = fakes.toml + f"[panel]\ntimeout_seconds = {0.2 if HANG in scripts else 60}"
        _, replies = panel_of(toml, fakes.env).ask(CLAIM, EVIDENCE)
    verdict = tally([cast_ballot(reply, EVIDENCE.passages) for reply in replies])
    assert (verdict.answer, verdict.reason) == (answer, reason)


def test_keys_alone_make_the_panel_and_the_sdks_own_variables_can_point_it_at_a_gateway(panel_of):
    with FakePanel() as fakes:
        names = ("OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "ANTHROPIC_BASE_URL")
        gateways = {name: fake.base_url for name, fake in zip(names, fakes.fakes, strict=True)}
        replies = panel_of(variables=fakes.env | gateways).ask(CLAIM, EVIDENCE)[1]
    assert [(reply.provider, reply.error) for reply in replies] == [
        (fake.provider, None) for fake in fakes.fakes
    ]
