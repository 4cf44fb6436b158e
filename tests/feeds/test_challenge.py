import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracle.core.reply import Reply
from oracle.feeds.challenge import ChallengeSolver, solve
from tests.fakes.moltbook import puzzle
from tests.support import shared_rows


@pytest.mark.parametrize(
    ("challenge", "answer"),
    [
        ("tH]e Cr^Ab HoL-dS fIi/FtY sEvV]eN sHeLlS aNd^ lO[sEs NiNe-TeEeN, hOw MaNy ReMaIn?", "38.00"),
        ("oNe^ cLaW hA]s SsIiXx/TeEeN nEwToNs AnD tHe OtHeR hAs T hI^r T y, ToT[aL?", "46.00"),
        ("the water is two degrees and drops by twelve", "-10.00"),
        ("a lobster swims thirty meters in eight seconds, what is the speed?", "3.75"),
        ("it swims at seven meters per second for four seconds, how far?", "28.00"),
        ("its an tenna pushes with twentyfive newtons * three", "75.00"),
        ("a force of 12.5 newtons / is ^ increased by 4", "16.50"),
        ("one hundred and five shrimp are shared equally among seven lobsters", "15.00"),
        ("each of six claws exerts eleven newtons, total force?", "66.00"),
        ("subtract four from two point five", "-1.50"),
        ("a claw of nine newtons doubles its force", "18.00"),
        ("it PuLlS WiT hh eeIiggHt Y E]iGghT NeWtOnS AnD GaI/nS E]iGhTy", "168.00"),
        ("a force of ten newtons gains five", "15.00"),
        ("it often has two claws and gains five", "7.00"),
        ("it pushes with fOrRtY sEvVeM newtons and gains elevven", "58.00"),
        ("it pushes with sixy newtons and loses thriteen", "47.00"),
        ("in the fifth fight it pushes with nine newtons and gains two", "11.00"),
        ("there are ninety seven t r aps and every trap holds two crabs", "194.00"),
        ("a pinch is twelve newtons and it has four pincers, total force?", "48.00"),
        ("six lobsters push with ten newtons, total force?", "60.00"),
        ("a reef has six lobsters and two arrive, how many now?", "8.00"),
        ("its two claws exert ten newtons and six newtons, total force?", "16.00"),
        ("it has nine newtons on the left and four on the right, total?", "13.00"),
        ("the left claw had nine shells and four broke, how many are left?", "5.00"),
        ("zero minus 0.001", "0.00"),
        ("a lobster has no numbers at all", None),
        ("five divided by zero", None),
    ],
)
def test_a_challenge_is_read_as_a_person_would(challenge, answer):
    assert solve(challenge) == answer


def test_garbled_challenges_are_solved():
    chance = random.Random(5)
    puzzles = [puzzle(chance) for _ in range(400)]
    assert [(text, answer) for text, answer in puzzles if solve(text) != answer] == []


@given(
    st.lists(st.sampled_from(["one", "hundred", "point", "and", "from", "less", "7.", "*", "é"]) | st.text())
)
def test_any_text_gives_a_number_or_nothing(words):
    answer = solve(" ".join(words))
    assert answer is None or answer == f"{float(answer):.2f}"


def test_the_rules_solve_nearly_all_real_challenges():
    rows = shared_rows("moltbook_challenges.jsonl")
    assert sum(solve(row["challenge"]) == row["answer"] for row in rows) >= 22


@pytest.mark.parametrize(
    ("said", "error", "answer"),
    [
        ('{"first": 30, "operation": "-", "second": 4, "answer": 99}', None, "26.00"),
        ('{"first": 30, "operation": "-", "second": 4}', "It is down.", "34.00"),
        ('{"first": 30, "operation": "^", "second": 4}', None, "34.00"),
        ('{"first": "NaN", "operation": "-", "second": 4}', None, "34.00"),
        ("Twenty-six.", None, "34.00"),
    ],
)
def test_a_judge_reads_only_what_the_rules_are_unsure_of_and_does_no_arithmetic(said, error, answer):
    asked = []

    def ask(instructions, tag, text, fields):
        asked.append(text)
        return Reply("judge", "openai", "model", said, error)

    solver, unclear = ChallengeSolver(ask), "it has thirty newtons and drag takes off four"
    assert solver.solve("it has thirty newtons and gains five") == "35.00"
    assert solver.solve(unclear) == answer
    assert asked == [unclear]
