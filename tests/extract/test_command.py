from pathlib import Path

import pytest

from tests.fakes.models import FakePanel

LINES = [
    '{"id": 7, "text": "Peru voted yesterday.", "created_at": "2026-03-02T10:00:00.000Z"}',
    '{"Text": "Is Peru large?"}',
    '{"title": "Mars has five moons.", "content": null}',
    '{"text": ""}',
]


def test_one_post_gives_its_claim_and_a_reason(verifyme):
    (result,) = verifyme("extract", "Peru voted yesterday.", "--date", "2026-03-02", "--json").json()
    assert (result["claim"], result["kind"]) == ("Peru voted on 1 March 2026.", "claim")
    assert verifyme("extract", "Is Peru large?").out.startswith("No claim: “Is Peru large?” asks")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_a_line_for_each_post_in_order(verifyme, encoding):
    Path("posts.jsonl").write_bytes("\r\n".join(LINES).encode(encoding))
    run = verifyme("extract", "--file", "posts.jsonl", "--json")
    claims = [result["claim"] for result in run.json()]
    assert claims == ["Peru voted on 1 March 2026.", None, "Mars has five moons.", None]
    assert (run.code, run.json()[0]["id"]) == (0, 7)


@pytest.mark.parametrize("bad", ["{oops", '{"body": "x"}', '{"text": "x", "date": "01/02/2026"}'])
def test_a_bad_line_is_named_and_does_not_stop_the_rest(verifyme, bad):
    Path("posts.jsonl").write_text("\n".join([LINES[0], bad, LINES[2]]))
    run = verifyme("extract", "--file", "posts.jsonl", "--json")
    assert [bool(result["claim"]) for result in run.json()] == [True, False, True]
    assert (run.code, run.json()[1]["error"][:7]) == (2, "Line 2:")


@pytest.mark.parametrize(
    "arguments", [[], [" "], ["x", "--file", "y"], ["--file", "no"], ["x", "--date", "soon"]]
)
def test_bad_input_gets_one_line(verifyme, arguments):
    run = verifyme("extract", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("setting", "flags", "calls"),
    [("", [], 1), ("", ["--offline"], 0), ('[extract]\nmethod = "local"', [], 0)],
)
def test_the_text_leaves_only_when_allowed_and_its_receiver_is_named(
    verifyme, monkeypatch, setting, flags, calls
):
    with FakePanel() as panel:
        panel.set_keys(monkeypatch)
        Path("verifyme.toml").write_text(panel.toml + setting)
        run = verifyme("extract", "Mars has five moons.", *flags)
    assert run.out == "Claim: Mars has five moons.\n"
    assert (
        sum(len(fake.requests) for fake in panel.fakes)
        == calls
        == run.err.count("The text goes to 127.0.0.1")
    )
