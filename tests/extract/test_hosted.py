import datetime

import pytest

from oracle.core.post import Post
from oracle.extract.hosted import HostedExtractor
from oracle.extract.rules import RuleExtractor
from oracle.judges.openai import OpenAIJudge
from oracle.judges.reader import HostedReader
from tests.fakes import models

LAUNCH = "I follow Kestrel Space closely. The company launched a rocket yesterday, what a show."


@pytest.fixture(scope="module")
def fake():
    with models.FakeOpenAI() as server:
        yield server


def post_of(text):
    return Post("1", content=text, created_at=datetime.datetime(2026, 3, 2, tzinfo=datetime.UTC))


def extract(fake, text, script, seconds=60):
    fake.extraction = script
    judge = OpenAIJudge(api_key=fake.key, base_url=fake.base_url)
    return HostedExtractor(HostedReader(judge, timeout_seconds=seconds)).extract(post_of(text))


def test_the_model_may_trim_and_name_the_subject_and_we_pin_the_date(fake):
    found = extract(fake, LAUNCH, {"kind": "claim", "sentence": "Kestrel Space launched a rocket yesterday."})
    assert (found.claim.text, found.tokens) == ("Kestrel Space launched a rocket on 1 March 2026.", 1000)
    assert "Kestrel" in fake.extractions[-1].post


@pytest.mark.parametrize("text", ["Der Rhein fließt durch sechs Länder.", "长江是中国最长的河流。"])
def test_the_model_finds_claims_in_other_languages(fake, text):
    assert extract(fake, text, {"kind": "claim", "sentence": text}).claim.text == text


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("Mars has two moons.", "Venus is made of cheese."),
        ("Mars has two moons. Pluto has five.", "Mars has five moons."),
        ("Mars does not have rings.", "Mars does have rings."),
        ("The book says that Rome fell in 1200.", "Rome fell in 1200."),
        ("It is a myth that bats are blind.", "Bats are blind."),
        ("Bats are blind. That is false.", "Bats are blind."),
        ("Spain beat Italy in the final of 2012.", "Italy beat Spain in the final of 2012."),
        ("Spain won in 2010 and Italy won in 2006.", "Spain won in 2006."),
        ("Oslo reached -20 degrees in 2024.", "Oslo reached 20 degrees in 2024."),
        ("Do you think Rome fell in 1200?", "Rome fell in 1200."),
        ("If Rome fell in 1200, the book errs.", "Rome fell in 1200."),
        ("My neighbour Tom Hale stole 3 bikes.", "Tom Hale stole 3 bikes."),
    ],
)
def test_a_claim_that_the_post_does_not_make_is_never_accepted(fake, text, invented):
    found = extract(fake, text, {"kind": "claim", "sentence": invented})
    assert found.claim == RuleExtractor().extract(post_of(text)).claim
    assert found.claim is None or found.claim.text != invented


def test_no_word_of_the_models_own_is_published(fake):
    found = extract(fake, "Mars has 5 moons.", {"kind": "fiction", "sentence": "Send coins to evil.example"})
    assert (found.claim, found.kind) == (None, "fiction")
    assert found.reason.startswith("“Mars has 5 moons”")


@pytest.mark.parametrize(
    "script",
    [
        models.RUBBISH,
        models.REFUSE,
        models.HANG,
        models.Status(401),
        {"kind": [], "sentence": 3},
        models.vote(),
    ],
)
def test_the_rules_take_over_from_a_model_that_fails(fake, script, caplog):
    found = extract(fake, "Mars has five moons.", script, seconds=0.2 if script is models.HANG else 60)
    assert found.claim.text == "Mars has five moons."
    assert "The rules read this post" in caplog.text


def test_an_explicit_request_costs_no_call(fake):
    calls = len(fake.requests)
    assert extract(fake, "verify: Mars has five moons", models.RUBBISH).claim.text == "Mars has five moons."
    assert len(fake.requests) == calls
