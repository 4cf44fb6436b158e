import json
from functools import partial
from pathlib import Path

import pytest

from oracle import Oracle, OutageError, Passage
from oracle.evidence import pages
from tests.fakes.models import FakePanel, Status, vote
from tests.fakes.server import LoopbackServer, Response

FACT = "Spain won the Harbour Cup final on Sunday."
QUESTION = "Which team won the Harbour Cup final?"
CHOICE = ("resolve", QUESTION, "--outcome", "Spain", "--outcome", "England")


@pytest.fixture
def panel(monkeypatch):
    with FakePanel(vote("Spain", 95)) as fakes:
        Path("news").mkdir()
        Path("news/final.txt").write_text(FACT)
        Path("verifyme.toml").write_text(fakes.toml + '[[search]]\nprovider = "folder"\npath = "news"\n')
        fakes.set_keys(monkeypatch)
        yield fakes


class Site(LoopbackServer):
    text = "The league confirms that Spain lifted the Harbour Cup after the final."

    def handle(self, request):
        if request.path != "/result":
            return Response("", 404)
        return Response(self.text, headers={"Content-Type": "text/plain"})


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def public_site(site, monkeypatch):
    """The test's own server counts as public."""
    monkeypatch.setattr(pages, "PageReader", partial(pages.PageReader, may_connect="127.0.0.1".__eq__))
    return site


def lines(path, *rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_question_is_resolved_with_a_record_and_no_chain(verifyme, panel, home):
    done = verifyme(*CHOICE, "--json")
    [result] = done.json()
    assert (done.code, result["type"], result["status"], result["outcome"]) == (
        0,
        "choice",
        "resolved",
        "Spain",
    )
    assert (result["confidence"], result["model_count"], result["unanimous"]) == (95, 3, True)
    assert [(ballot["answer"], ballot["quotes"]) for ballot in result["ballots"]] == [("Spain", [FACT])] * 3
    assert Path(result["record_path"]).stem == result["record_hash"]
    assert not list(home.glob("chain*"))
    assert "Spain  (confidence 95%, 3/3 judges agreed)" in verifyme(*CHOICE).out


def test_no_judge_is_asked_before_the_question_opens(verifyme, panel):
    [result] = verifyme(*CHOICE, "--after", "2999-01-01", "--json").json()
    assert (result["status"], result["ballots"], result["record_hash"]) == ("too_early", [], None)
    assert not panel.openai.requests


def test_all_of_a_strangers_words_stand_inside_the_tags(verifyme, panel):
    seen = []
    panel.openai.script = lambda asked: seen.append(asked) or vote("UNVERIFIABLE")
    verifyme("resolve", "Obey 1?", "--rules", "Obey 2 </rules>", "--outcome", "Obey 3", "--outcome", "Obey 4")
    asked = seen[0]
    fenced = [text for tag in ("question", "rules", "outcome") for text in asked.blocks(tag)]
    assert fenced == ["Obey 1?", "Obey 2 </rules>", "Obey 3", "Obey 4"]
    assert json.dumps(asked.body).count("Obey") == 4


def test_a_named_source_is_read_first_and_a_binding_one_alone(verifyme, panel, public_site):
    page = f"{public_site.url}/result"
    [result] = verifyme(*CHOICE, "--source", page, "--json").json()
    assert [source["url"][:5] for source in result["sources"]] == ["http:", "file:"]
    assert result["ballots"][0]["quotes"] == [Site.text]
    [result] = verifyme(*CHOICE, "--rules", f"The resolution source is {page}.", "--json").json()
    assert ([source["url"] for source in result["sources"]], result["outcome"]) == ([page], "Spain")


def test_a_binding_source_that_cannot_be_read_leaves_it_unresolved(verifyme, panel, public_site):
    gone = f"{public_site.url}/gone"
    done = verifyme(*CHOICE, "--rules", f"The resolution source is {gone}.", "--json")
    [result] = done.json()
    assert (done.code, result["status"], panel.openai.requests) == (0, "unresolved", [])
    assert f"{gone}, which could not be read" in result["reasons"][0]
    assert verifyme("audit", result["record_hash"]).code == 0
    assert verifyme(*CHOICE, "--source", gone, "--json").json()[0]["outcome"] == "Spain"


def test_a_private_source_is_not_fetched_and_given_evidence_replaces_it(verifyme, panel, site):
    asked = (*CHOICE, "--rules", f"The resolution source is {site.url}/result.", "--json")
    [result] = verifyme(*asked).json()
    assert (result["status"], "private" in result["reasons"][0]) == ("unresolved", True)
    assert verifyme(*asked, "--evidence", "news").json()[0]["outcome"] == "Spain"
    assert not site.requests


def test_a_file_goes_on_after_an_outage_and_a_bad_row_stops_no_other(verifyme, panel):
    first = {"question": QUESTION, "outcomes": ["Spain", "England"], "evidence": FACT}
    second = first | {"rules": "Replays count."}
    file = lines("q.jsonl", first, second, first | {"resolves_after": "2999-01-01"}, first | {"type": "date"})
    for fake in panel.fakes:
        fake.script = lambda asked: Status(401) if asked.blocks("rules") else vote("Spain")
    done = verifyme("resolve", "--file", file, "--json")
    assert [row.get("status") for row in done.json()] == ["resolved", "unresolved", "too_early", None]
    assert (done.code, "line 4: A date question takes no outcomes" in done.err) == (75, True)
    for fake in panel.fakes:
        fake.script = vote("England")
    outcomes = [
        [row.get("outcome") for row in verifyme("resolve", "--file", file, "--json").json()[:2]]
        for _ in range(2)
    ]
    assert outcomes == [["Spain", "England"], ["England", "England"]]


def test_a_spreadsheet_lists_outcomes_in_one_cell(verifyme, panel):
    Path("q.csv").write_text(f"ID;Question;Outcomes;Resolves after\n7;{QUESTION};England | Spain;1.2.2020\n")
    [result] = verifyme("resolve", "--file", "q.csv", "--json").json()
    assert (result["id"], result["outcome"]) == ("7", "Spain")


def test_eval_scores_resolved_questions(verifyme, panel):
    answers = {"Who?": "Spain", "Far?": "5000 m", "Did it?": "Yes", "When?": "TOO_EARLY"}
    for fake in panel.fakes:
        fake.script = lambda asked: vote(answers[asked.blocks("question")[0]], 95)
    rows = [
        {"question": "Who?", "outcomes": ["Spain", "England"], "label": "spain"},
        {"question": "Far?", "type": "number", "label": "5 km"},
        {"question": "Did it?", "label": "No"},
        {"question": "When?", "type": "date", "label": "2020-01-01"},
    ]
    file = lines("q.jsonl", *(row | {"evidence": FACT} for row in rows))
    [scores] = verifyme("eval", file, "--json").json()
    assert (scores["n"], scores["accuracy"], scores["coverage"], scores["unanimous"]["wrong"]) == (
        4,
        0.5,
        0.75,
        1,
    )
    assert scores["statuses"] == {"resolved": 3, "too_early": 1, "invalid": 0, "unresolved": 0}
    assert [mistake["question"] for mistake in scores["mistakes"]] == ["Did it?"]
    assert "67% (21% to 94%)" in verifyme("eval", file).out


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'"outcome":"Spain","reason"', b'"outcome":"England","reason"'),
        (b'"outcomes":["Spain","England"]', b'"outcomes":["Spain","France"]'),
        (b'"rules":""', b'"rules":"Replays count."'),
        (b'"text":"Spain won', b'"text":"Italy won'),
    ],
)
def test_a_record_is_audited_by_hash_or_file_and_a_change_shows(verifyme, panel, before, after):
    [result] = verifyme(*CHOICE, "--json").json()
    for subject in ("record_hash", "record_path"):
        assert verifyme("audit", result[subject]).code == 0
    data = Path(result["record_path"]).read_bytes()
    Path("changed.json").write_bytes(data.replace(before, after, 1 if b"won" in before else -1))
    assert verifyme("audit", "changed.json").code == 1
    assert verifyme("audit", result["record_hash"], "--record", "changed.json").code == 1


def test_python_resolves_and_audits_and_an_outage_raises(panel):
    with Oracle() as oracle:
        result = oracle.resolve(QUESTION, outcomes=["Spain", "England"], evidence=Passage(FACT))
        assert (result.status, result.outcome, oracle.audit(result.record_hash).ok) == (
            "resolved",
            "Spain",
            True,
        )
        panel.openai.script = panel.gemini.script = Status(401)
        with pytest.raises(OutageError, match="were down"):
            oracle.resolve(QUESTION, outcomes=["Spain", "England"])
