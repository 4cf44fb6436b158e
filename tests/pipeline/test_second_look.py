"""An abstention says what is missing, and one more search follows from it."""

import datetime
from contextlib import closing
from dataclasses import dataclass, field, replace

import pytest

from oracle.api.results import Result
from oracle.claimfiles.results import result_of
from oracle.committee.checks import check_record, recomputed
from oracle.config.settings import load_config
from oracle.core.claim import Claim
from oracle.core.consensus import Rules
from oracle.core.errors import OutageError
from oracle.core.evidence import Evidence, Passage
from oracle.core.job import Job, Outcome, OutcomeKind
from oracle.core.post import Post
from oracle.core.record import build_record, parse_record
from oracle.core.reply import Answer, Opinion, Prompt, Reply
from oracle.feeds.text import ReplyWriter
from oracle.judges.panel import JudgePanel
from oracle.ledger.spend import Spend, spent_today
from oracle.wiring.ledger import open_ledger
from oracle.wiring.pipeline import build_pipeline
from tests import samples

CLAIM = Claim("The Korlan dam was designed by Ida Brenn.")
VAGUE = Passage("The Korlan dam was designed in 1955 and holds back a lake.", "https://a.org/dam")
DECISIVE = Passage("Ida Brenn drew up the plans for the Korlan barrage.", "https://b.org/brenn")
ABSTENTION = Opinion(Answer.UNVERIFIABLE, 70)
ASKING = replace(ABSTENTION, missing="Who designed it.", queries=('site:x.org "Korlan barrage" plans',))
QUERY = "site x.org Korlan barrage plans"


@dataclass
class Engine:
    """Gives `usual` for any query but those in `special`."""

    special: dict
    usual: tuple = (VAGUE,)
    name: str = "engine"
    host: str | None = "engine.example"
    asked: list = field(default_factory=list)

    def search(self, query):
        self.asked.append(query)
        if isinstance(found := self.special.get(query, self.usual), Exception):
            raise found
        return found


@dataclass
class Reader:
    name: str
    otherwise: Opinion
    on_decisive: str | None = None
    host: str = "models.example"
    prompts: list = field(default_factory=list)

    def ask(self, claim, passages, prompt, deadline):
        self.prompts.append(prompt)
        if DECISIVE.text not in prompt.user:
            return Reply(self.name, "openai", "m", self.otherwise.to_json(), input_tokens=100)
        said = Opinion(Answer.TRUE, 90, quotes=(DECISIVE.text,)).to_json()
        error = self.on_decisive
        return Reply(self.name, "openai", "m", said, error, down=bool(error), input_tokens=100)


@pytest.fixture
def check(home, tmp_path):
    def run(*engines, opinion=ASKING, config="", given=None, on_decisive=None, claim=CLAIM):
        (path := tmp_path / "settings.toml").write_text(config)
        settings, env = load_config(path)
        judges = [Reader(name, opinion, on_decisive) for name in "abc"]
        with closing(open_ledger(settings, env)) as ledger:
            pipeline = build_pipeline(
                settings, env, ledger, None, panel=JudgePanel(judges), providers=engines
            )
            return pipeline.check(Job(claim, given)), judges[0].prompts, spent_today(ledger, Spend.TOKENS)

    return run


def second(outcome):
    return [search.query for search in outcome.record.evidence.searches if search.look == 2]


def test_the_judges_query_finds_what_decides_and_both_looks_are_recorded_and_counted(check):
    outcome, prompts, tokens = check(Engine({QUERY: [DECISIVE]}))
    assert (outcome.verdict.answer, second(outcome), tokens) == (Answer.TRUE, [QUERY], 600)
    record = parse_record(outcome.record_path.read_bytes())
    assert [passage.text for passage in record.evidence.passages] == [VAGUE.text, DECISIVE.text]
    assert [record.first_look.prompt, record.prompt] == prompts
    assert recomputed(record).data == record.data
    assert {finding.result for finding in check_record(record, CLAIM.query_hash)} == {"passed"}


def test_a_rule_serves_where_no_judge_names_a_query(check):
    outcome, _, _ = check(Engine({"Ida Brenn": [], "Korlan Ida Brenn": [DECISIVE]}), opinion=ABSTENTION)
    assert (outcome.verdict.answer, second(outcome)) == (Answer.TRUE, ["Korlan Ida Brenn", "Korlan"])


@pytest.mark.parametrize("found", [[], [replace(VAGUE, url="https://copy.org")], OutageError("Down.")])
def test_the_panel_is_not_asked_again_when_nothing_new_is_found(check, found):
    outcome, prompts, tokens = check(Engine({QUERY: found}))
    assert (outcome.kind, second(outcome), len(prompts), tokens) == (OutcomeKind.JUDGED, [QUERY], 1, 300)


@pytest.mark.parametrize(
    "options",
    [
        {"given": (VAGUE,)},
        {"opinion": Opinion(Answer.FALSE, 80, quotes=(VAGUE.text,))},
        {"opinion": Opinion(Answer.TRUE, 80, quotes=("Nobody wrote these words.",))},
        {"config": "[evidence]\nsecond_look_queries = 0"},
        {"config": "[worker]\ndaily_tokens = 599"},
    ],
    ids=["given", "decided", "invented", "off", "cap"],
)
def test_no_second_look(check, options):
    outcome, prompts, _ = check(engine := Engine({QUERY: [DECISIVE]}), **options)
    assert (second(outcome), len(prompts), len(engine.asked)) == ([], 1, 0 if "given" in options else 3)


def test_there_is_one_second_look_within_the_limits_on_queries_and_passages(check):
    many = [Passage(f"{name} toured Korlan for {name} plans.", f"https://{name}.org") for name in "pqrs"]
    asking = replace(ASKING, queries=("Korlan plans", "Korlan tour", "Korlan lake"))
    engine = Engine({"Korlan plans": many})
    outcome, prompts, _ = check(engine, opinion=asking, config="[evidence]\nmax_passages = 2")
    assert (second(outcome), len(prompts)) == (["Korlan plans", "Korlan tour"], 2)
    kept, added = outcome.record.evidence.passages
    assert (kept, added in many) == (VAGUE, True)


def test_an_outage_on_the_new_evidence_is_no_answer(check):
    outcome, _, tokens = check(Engine({QUERY: [DECISIVE]}), on_decisive="gpu.corp timed out.")
    assert (outcome.kind, tokens) == (OutcomeKind.OUTAGE, 600)
    assert Result.of(outcome).ballots[0].error == "gpu.corp timed out."
    assert b"gpu.corp" not in outcome.record_path.read_bytes()
    released = Outcome.judged(replace(outcome.record, format=1))
    assert Result.of(released).ballots[0].error == "the request timed out"


def test_a_query_from_a_judge_that_read_private_files_stays_on_this_machine(check):
    folder = Engine({}, (replace(VAGUE, url="file:///notes.txt"),), "folder", None)
    check(folder, web := Engine({}, ()))
    assert (QUERY in folder.asked, QUERY in web.asked, len(web.asked)) == (True, False, 5)


def test_judges_are_told_the_dates(check):
    claim = Claim(CLAIM.text, datetime.date(2025, 5, 1), datetime.date(2026, 2, 3))
    outcome, [prompt], _ = check(given=(VAGUE,), claim=claim)
    assert prompt.user.startswith(f"Today is {outcome.record.judged_at.date()}")
    assert "made on 2025-05-01. A verdict on it was requested on 2026-02-03." in prompt.user


FOR, AGAINST = (
    Opinion(answer, 80, quotes=(passage.text,))
    for answer, passage in ((Answer.TRUE, DECISIVE), (Answer.FALSE, VAGUE))
)
INVENTED = replace(FOR, quotes=("Nobody wrote these words.",))
BOTH = (VAGUE, DECISIVE)


@pytest.mark.parametrize(
    ("opinions", "passages", "kind", "words"),
    [
        ([ABSTENTION] * 3, (), "no_source", "No source on the claim was found."),
        ([ABSTENTION] * 3, (samples.PASSAGE,), "no_source", "states or denies"),
        ([ABSTENTION] * 3, (VAGUE,), "not_covered", "None of them mentions “Ida”, “Brenn”."),
        ([ABSTENTION, ASKING, FOR], BOTH, "not_covered", "Who designed it."),
        ([FOR, AGAINST, ABSTENTION], BOTH, "conflicting_sources", "The sources conflict"),
        ([replace(ASKING, conflict=True)] * 3, BOTH, "conflicting_sources", "Who designed it."),
        ([FOR, replace(FOR, answer=Answer.FALSE), ABSTENTION], BOTH, "judges_disagree", "different ways"),
        ([INVENTED] * 3, BOTH, "invented_quotes", "3 of 3 judges answered TRUE with invented quotes"),
        ([INVENTED, INVENTED, FOR], BOTH, "invented_quotes", "2 of 3"),
        ([None, None, FOR], BOTH, "judges_failed", "2 of 3"),
        ([FOR, FOR, ABSTENTION], BOTH, None, None),
    ],
)
def test_every_way_out_says_what_is_missing(opinions, passages, kind, words):
    replies = [Reply(str(n), "openai", "m", one.to_json() if one else "?") for n, one in enumerate(opinions)]
    record = build_record(CLAIM, Evidence(passages), Prompt("", ""), replies, Rules(), samples.NOON)
    result = Result.of(outcome := Outcome.judged(record))
    reply = ReplyWriter().verdict(outcome, Post("p", "", CLAIM.text))
    assert (result.missing_kind, result_of(outcome).get("missing")) == (kind, result.missing)
    assert (f"Missing: {result.missing}" in reply) == bool(kind)
    assert words in result.missing if words else result.missing is None
