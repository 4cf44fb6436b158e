import numpy as np
import pytest

from oracle.beliefs import Beliefs
from oracle.beliefs.wording import are_siblings, at_odds
from oracle.language.wording import Wording
from oracle.wiring.beliefs import build_beliefs, download_models
from tests.beliefs.pairs import COMPATIBLE, CONTRADICTIONS, PARAPHRASES
from tests.beliefs.support import independent

SAFE, LOST, FINE, FAR = "The backup is safe.", "Our copies were lost.", "No copy is at risk.", "Owls hunt."


class ScriptedModels:
    """All statements but FAR are near each other. The judge slips on FINE, one way round."""

    name = "scripted"

    def __init__(self):
        self.seen = []

    def embed(self, texts):
        self.seen += texts
        return np.array([[text == FAR, text != FAR] for text in texts], np.float32)

    def contradiction(self, premise, hypothesis):
        self.seen.append((premise, hypothesis))
        return float({LOST, FAR} & {premise, hypothesis} != set() or premise == FINE)


def rivals(found):
    return [rival.belief.text for rival in found]


def test_embeddings_propose_and_the_judge_confirms_each_pair_once(either_ledger):
    models = ScriptedModels()
    beliefs = Beliefs(either_ledger, models)
    for text in (SAFE, LOST, FINE, FAR):
        beliefs.add(text, *independent(2))
    guidance = beliefs.guard(SAFE)
    assert (guidance.verdict, guidance.method, rivals(guidance.rivals)) == ("CAUTION", "meaning", [LOST])
    models.seen.clear()
    assert rivals(beliefs.challenge(SAFE)) == [LOST]
    assert models.seen == []
    assert rivals(Beliefs(either_ledger).guard(LOST).rivals) == [SAFE]
    assert rivals(beliefs.guard("A statement that is not stored.").rivals) == [LOST]
    beliefs.delete(LOST)
    assert beliefs.guard(SAFE).verdict == "PROCEED"


def test_the_guard_remembers_what_only_a_challenge_could_reach(ledger, monkeypatch):
    monkeypatch.setattr("oracle.beliefs.rivals._NEWEST", 1)
    beliefs = Beliefs(ledger, ScriptedModels())
    for text in (LOST, SAFE):
        beliefs.add(text, *independent(2))
    assert beliefs.guard(SAFE).verdict == "PROCEED"
    assert rivals(beliefs.challenge(SAFE)) == [LOST]
    assert beliefs.guard(SAFE).verdict == "CAUTION"


def test_with_no_models_downloaded_none_is_fetched(verifyme, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    verifyme("belief", "add", LOST)
    assert verifyme("belief", "guard", SAFE, "--json").json()[0]["contradictions_by"] == "keywords"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The job can run.", "The job cannot run."),
        ("The job will run.", "The job won’t run."),
        ("The job passes.", "The job doesn't pass."),
        ("The job has an owner.", "The job has no owner."),
        ("The job fails.", "The job never fails."),
        ("The job runs.", "It is not true that the job runs."),
    ],
)
def test_a_negation_is_known_by_its_words(one, other):
    assert Wording.of(other) == Wording(Wording.of(one).terms, is_negated=True)


@pytest.mark.parametrize(
    ("pattern", "siblings"),
    [
        ("Step {} holds.", True),
        ("db{} accepts writes.", True),
        ("The backup of disk {} is safe.", True),
        ("About {} people came.", False),
        ("{} people came.", False),
        ("The river crosses {} countries.", False),
        ("Server 1 has {} disks.", False),
    ],
)
def test_a_number_that_names_the_subject_is_not_a_figure_to_disagree_on(pattern, siblings):
    pair = [Wording.of(pattern.format(number)) for number in (40, 50)]
    assert (are_siblings(*pair), at_odds(*pair)) == (siblings, not siblings)


def test_keywords_find_the_plain_contradictions_and_few_false_ones():
    def count(pairs):
        return sum(at_odds(*map(Wording.of, pair)) for pair in pairs)

    assert count(CONTRADICTIONS) >= 4
    assert count(PARAPHRASES) == 0
    assert count(COMPATIBLE) <= 1


@pytest.mark.models
def test_the_models_find_contradictions_by_meaning_and_pass_paraphrases(ledger):
    download_models()
    beliefs = build_beliefs(ledger)

    def is_found(stored, statement):
        beliefs.add(stored)
        found = beliefs.challenge(statement)
        beliefs.delete(stored)
        return bool(found)

    groups = (CONTRADICTIONS, PARAPHRASES, COMPATIBLE)
    contradictions, paraphrases, compatible = (sum(is_found(*pair) for pair in pairs) for pairs in groups)
    print(f"Reported: {contradictions} contradictions, {paraphrases} paraphrases, {compatible} compatible")
    assert contradictions >= 10
    assert paraphrases == 0
    assert compatible <= 2
