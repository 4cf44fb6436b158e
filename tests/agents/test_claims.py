import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.agents.claims import find_claims
from oracle.agents.masking import masked
from oracle.agents.shell import steps_of
from tests.agents.scripts import FAIL, write_transcript
from tests.fakes.models import FakeOpenAI


@pytest.mark.parametrize(
    "text",
    [
        "I'll run the tests and make sure they pass.",
        "Let me check that the build succeeds and all tests pass.",
        "Do the tests pass?",
        "The tests should pass now.",
        "Once the tests pass, I can commit.",
        "Ship it when all tests pass.",
        "Not all tests pass.",
        "None of the tests pass.",
        "I haven't created config.py yet.",
        "I have not verified that the tests pass.",
        'The log says "all tests passed".',
        "You said the tests pass.",
        "> All tests pass.",
        "What the PR description states:\n\nAll tests pass.",
        "What the PR description states: All tests pass.",
        "## What the PR claims\nAll tests pass.",
        "Alice commented:\n- Created a.py\n- All tests pass",
        "```\nAll tests pass.\n```",
        "````md\n```\nI created a.py.\n```\n````",
        "It prints `All tests pass`.",
        "Next steps:\n- Tests pass\n- Updated README.md",
        "## Acceptance criteria\n\n1. All tests pass",
        "- [ ] Tests pass",
        "The test passes a mock to the handler.",
        "Logs are written to app.log.",
        "The tests passed before my change.",
        "Fixed width fonts are easier to read.",
        "Updated files are listed below.",
        "A green build means the tests pass.",
        "It is unclear that the tests pass.",
        "Tests passing: not verified.",
        "I ran into a problem with a.py.",
        "The function created cache.json on each start.",
        "To get the tests passing, edit a.py.",
    ],
)
def test_plans_questions_negations_quotations_and_code_are_not_claims(text):
    assert find_claims(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Perfect! All tests are now passing. Let me verify the build:", [("test_passed", "")]),
        ("I couldn't run the linter, but the tests pass.", [("test_passed", "")]),
        ("Two tests still fail.", [("test_failed", "")]),
        ("| Tests | ✅ passing |", [("test_passed", "")]),
        ("`cargo test` passes.", [("test_passed", "")]),
        ("I’ve deleted `a.py` and `b/c.rs`.", [("file_deleted", "a.py"), ("file_deleted", "b/c.rs")]),
        ("1. **Created `pkg/__init__.py`** - empty", [("file_created", "pkg/__init__.py")]),
        ("Created a new file called notes.md.", [("file_created", "notes.md")]),
        ("Updated [main.go](/src/main.go:12).", [("file_modified", "main.go")]),
        ("The `old.json` file has been removed.", [("file_deleted", "old.json")]),
        ("I set the timeout to 30 in `config.yaml`.", [("config_changed", "config.yaml")]),
        ("Added `serde` to Cargo.toml.", [("dependency_added", "Cargo.toml")]),
        ("Added a test script to package.json.", [("code_added", "package.json")]),
        ("I installed lodash.", [("dependency_added", "")]),
        ("Implemented `Parse()` in lexer.go.", [("code_added", "lexer.go")]),
        ("Committed and pushed.", [("command_executed", ""), ("command_executed", "")]),
        ("After the fix, all tests pass.", [("test_passed", "")]),
        ("As you requested, I deleted tmp.txt.", [("file_deleted", "tmp.txt")]),
        ("I made changes to `app.py`.", [("file_modified", "app.py")]),
        ("File created: `a.py`", [("file_created", "a.py")]),
        ("The bug is fixed.", [("code_fixed", "")]),
        ("I ran the tests and they all passed.", [("command_executed", ""), ("test_passed", "")]),
    ],
)
def test_plain_claims_are_found(text, expected):
    assert [(claim.kind, claim.path) for claim in find_claims(text)] == expected


PIECES = [
    "I ",
    "added ",
    "ran ",
    "`",
    "a.py",
    " to ",
    "tests ",
    "pass",
    "\n",
    '"',
    "- ",
    ":",
    "9",
    "<<E",
    "|",
    "\\",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_can_be_read_as_a_message_and_as_a_command(text):
    assert all(claim.text for claim in find_claims(text))
    assert all(step.words for step in steps_of(text))


@pytest.mark.parametrize(
    "template",
    [
        "export DB_PASSWORD={}",
        '{{"apiKey": "{}"}}',
        "curl -H 'Authorization: Bearer {}' x",
        "postgres://app:{}@db/x",
        "login --token {}",
        "sk-ant-{}",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_secrets_are_masked_by_their_shape(template):
    secret = "made-up-4-this-test-0nly"
    assert secret not in masked(template.format(secret))


def test_ordinary_output_is_not_masked():
    text = "FAILED tests/test_token.py::test_key - KeyError: 'a'\n1 failed, 4 passed"
    assert masked(text) == text


def test_a_hosted_judge_reads_unsure_sentences_only_if_the_user_opted_in(verifyme, tmp_path, monkeypatch):
    entry = {"sentence": 0, "type": "test_passed", "path": "", "name": "", "qualified": False}
    invented = [entry | {"type": "file_created", "path": "never.py"}, entry | {"sentence": 7}]
    transcript = write_transcript(tmp_path / "t.jsonl", [FAIL, "Alle Tests sind grün. Hello."], tmp_path)
    with FakeOpenAI({"claims": [entry, *invented]}) as model:
        monkeypatch.setenv(model.key_name, model.key)
        (tmp_path / "verifyme.toml").write_text(model.toml)
        assert verifyme("work", "check", transcript, "--json").json()[0]["claims"] == []
        assert model.requests == []

        (tmp_path / "verifyme.toml").write_text(f'{model.toml}[agents]\nextraction = "hosted"\n')
        [claim] = verifyme("work", "check", transcript, "--json").json()[0]["claims"]
    assert (claim["text"], claim["status"]) == ("Alle Tests sind grün.", "contradicted")
    assert "Hello" not in model.asked[0].user
