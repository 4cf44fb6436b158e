import asyncio
import datetime
import re
import subprocess
import sys
from pathlib import Path

import pytest

import oracle
from oracle import Answer, ConfigError, InputError, Opinion, Oracle, OutageError, Passage, Post
from tests.samples import CLAIM, PASSAGE, SENTENCE
from tests.support import ROOT


class Scripted:
    def __init__(self, name="own", does=None, host=None):
        self.name, self.host, self.asked = name, host, 0
        self._does = does or Opinion(Answer.TRUE, 80, quotes=(SENTENCE,))

    def judge(self, claim, passages, prompt):
        self.asked += 1
        if isinstance(self._does, Exception):
            raise self._does
        return self._does


class Shelf:
    name, host = "shelf", None

    def search(self, query):
        yield PASSAGE


def three(does=None):
    return [Scripted(f"own-{n}", does) for n in range(3)]


def test_every_example_in_the_docs_runs(panel):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert len(examples) == 5
    assert "TRUE" in names["inbox"].replies[0][1]


def test_importing_the_package_loads_nothing_until_a_name_is_used():
    script = "import sys; before = set(sys.modules); import oracle; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["oracle"]
    assert all(getattr(oracle, name).__name__ == name for name in oracle.__all__)
    assert not hasattr(oracle, "Oracel")
    typed = {"__name__": "stub"}
    exec((ROOT / "oracle/__init__.pyi").read_text(), typed)
    assert {name: typed[name] for name in typed["__all__"]} == {
        name: getattr(oracle, name) for name in oracle.__all__
    }


def test_a_verdict_has_the_keys_and_values_that_the_command_prints(verifyme):
    with Oracle(judges=three()) as ours:
        assert ours.verdict(CLAIM.text) is None
        first = ours.check(CLAIM.text, evidence=PASSAGE)
        read = asyncio.run(ours.averdict(CLAIM.query_hash))
        assert (first.reused, ours.check(CLAIM.text).reused) == (False, True)
        assert ours.check(CLAIM.text, evidence=PASSAGE, again=True).settlement.round == 2
        assert ours.verdict(CLAIM.text, round=1) == read

        forged = Path("forged.json")
        forged.write_bytes(first.record_path.read_bytes().replace(b"second-longest", b"longest"))
        assert asyncio.run(ours.aaudit(CLAIM.text, record=first.record_path)).ok
        assert not ours.audit(CLAIM.text, record=forged).ok
    [printed] = verifyme("show", CLAIM.text, "--round", 1, "--json").json()
    assert type(read).model_validate(printed) == read
    assert (read.claim, read.answer, read.record_hash) == (CLAIM.text, "TRUE", first.record_hash)
    assert set(read.model_dump()) <= set(printed)


def test_one_judge_of_ones_own_sits_with_two_of_the_config(panel):
    with Oracle(judges=[Scripted()]) as ours:
        verdict = ours.check(CLAIM.text, evidence=PASSAGE, settle=False)
    assert [ballot.confidence for ballot in verdict.ballots] == [80, 90, 90]
    assert panel.anthropic.requests == []


@pytest.mark.parametrize(
    "does",
    [
        Opinion(Answer.TRUE, 99, quotes=("Nobody ever wrote this sentence.",)),
        Opinion(Answer.TRUE, 400, quotes=(SENTENCE,)),
        "I would rather not say.",
        ZeroDivisionError("a bug"),
    ],
)
def test_the_rules_bind_a_judge_of_ones_own(does):
    with Oracle(judges=three(does)) as ours:
        assert ours.check(CLAIM.text, evidence=PASSAGE, settle=False).answer == "UNVERIFIABLE"


@pytest.mark.parametrize("failure", [OutageError("it is down"), ConnectionRefusedError("it is down")])
def test_an_outage_raises_and_is_no_verdict(failure):
    with Oracle(judges=three(failure)) as ours, pytest.raises(OutageError, match="it is down"):
        ours.check(CLAIM.text, evidence=PASSAGE, settle=False)


def test_home_is_the_state_folder_and_evidence_may_be_a_path(tmp_path, home):
    Path("danube.txt").write_text(SENTENCE)
    with Oracle(home=tmp_path / "other", judges=three()) as ours:
        verdict = ours.check(
            CLAIM.text, evidence="danube.txt", claim_date=datetime.date(2026, 3, 1), settle=False
        )
    assert verdict.answer == "TRUE"
    assert verdict.record_path.is_relative_to(tmp_path / "other")
    assert not home.exists()


def test_mistakes_are_named_before_any_judge_is_asked():
    judges = [*three(), Scripted("remote", host="example.org")]
    with pytest.raises(ConfigError, match=r"This Shelf is no Judge\. Give it judge"):
        Oracle(judges=[Shelf()])
    with Oracle(judges=judges) as ours:
        for arguments, message in [
            ({"evidence": SENTENCE * 20}, r"Passage\(text\)"),
            ({"evidence": [{"text": SENTENCE}]}, "evidence holds a dict"),
            ({"evidence": {"text": SENTENCE}}, "evidence holds a dict"),
            ({"claim_date": "2026-03-01"}, "datetime.date"),
            ({"evidence": Passage(SENTENCE), "offline": True}, "sends text to example.org"),
        ]:
            with pytest.raises(InputError, match=message):
                ours.check(CLAIM.text, settle=False, **arguments)
        with pytest.raises(InputError, match="claim is a list"):
            ours.check([CLAIM.text], evidence=PASSAGE)
    assert not any(judge.asked for judge in judges)


def test_a_feed_that_loses_its_answer_still_gets_one_reply_by_ones_own_judges():
    class Flaky:
        name, replies = "flaky", []

        def posts(self):
            return [Post("1", content=CLAIM.text, author="ada\0")]

        def reply(self, post_id, text):
            self.replies.append(text)
            raise TimeoutError("no answer came")

        def has_reply(self, post_id, text):
            return text in self.replies

    with Oracle(judges=three(), search=[Shelf()], feed=Flaky()) as ours:
        [verdict] = ours.run_once()
    assert [ballot.judge for ballot in verdict.ballots] == ["own-0", "own-1", "own-2"]
    assert len(Flaky.replies) == 1


def test_a_request_on_chain_is_judged_by_ones_own_parts_and_not_the_configs(panel, verifyme):
    assert verifyme("request", CLAIM.text).code in (0, 75)
    with Oracle(judges=three(), search=[Shelf()]) as ours:
        ours.run_once()
        assert [ballot.judge for ballot in ours.verdict(CLAIM.text).ballots] == ["own-0", "own-1", "own-2"]
    assert not any(fake.requests for fake in panel.fakes)
