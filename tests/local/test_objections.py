"""The rules that hold for each judge, shown with a model that is sure of one answer whatever it reads."""

import math

import pytest

from oracle.core.evidence import Passage
from oracle.core.reply import Answer
from oracle.judges.local.digest import Digest
from oracle.judges.local.names import without_namesakes
from oracle.judges.local.reasons import what_differs, what_is_open
from oracle.judges.local.statements import find_statements
from oracle.judges.local.weighing import weigh

TRUE, FALSE = Answer.TRUE, Answer.FALSE


def weighed(answer, claim, evidence):
    statements = tuple(find_statements(claim, [Passage(evidence)]))
    chances = {one: math.log(0.998 if one is answer else 0.001) for one in Answer}
    return weigh(claim, Digest(evidence, statements, 1), evidence, lambda *_: chances, figures_hold=False)


@pytest.mark.parametrize(
    ("answer", "claim", "evidence", "reason"),
    [
        (TRUE, "The mill opened in 1987.", "The mill opened in 1985.", "does not bear out 1987"),
        (TRUE, "The mill opened in 1987.", "The mill opened in 1985 and was sold in 1987.", "gives 1985"),
        (TRUE, "The mill cost $4 million.", "The mill was dear.", "does not bear out $4 million"),
        (TRUE, "The prize went to Tom Hale.", "The prize went to Tim Hale.", "Tim Hale, not of Tom Hale"),
        (TRUE, "The mill shut because the river dried up.", "The mill shut.", "“the river dried up”"),
        (TRUE, "Trains are safer than buses.", "Trains are safe.", "comparison: “buses”"),
        (FALSE, "Trains are safer than buses.", "Trains often crash.", "comparison: “buses”"),
        (FALSE, "Brightway employs 900 people.", "Norlex employs 900 people.", "about Norlex"),
        (FALSE, "It earned $4 million in 2021.", "It earned $9 million in 2023.", "about 2023"),
    ],
)
def test_the_words_rule_out_an_answer_and_say_why(answer, claim, evidence, reason):
    assessment = weighed(answer, claim, evidence)
    assert assessment.leaning is Answer.UNVERIFIABLE
    assert reason in assessment.reason


@pytest.mark.parametrize(
    ("answer", "claim", "evidence"),
    [
        (TRUE, "The mill opened in 1985.", "The mill opened in 1985 and was sold in 1987."),
        (TRUE, "The prize went to Chris Hale.", "The prize went to Christopher Hale."),
        (TRUE, "Trains are safer than buses.", "Trains are safer than coaches."),
        (FALSE, "Sydney is the capital of Australia.", "Canberra is the capital of Australia."),
        (FALSE, "It earned $4 million in 2021.", "It earned $4 million in 2023."),
    ],
)
def test_the_words_leave_other_answers_to_the_model(answer, claim, evidence):
    assert weighed(answer, claim, evidence).leaning is answer


@pytest.mark.parametrize(
    ("claim", "evidence", "namesake"),
    [
        ("The Orlen Marsh school is old.", "The Orlen Heath school is big. It is new.", "Orlen Heath"),
        ("Anna Berg was born in Oslo.", "Karin Berg is a painter. Berg was born in Bergen.", "Karin Berg"),
        ("Springfield, Ohio is small.", "Springfield, Illinois is large.", "Springfield, Illinois"),
        ("North Tessel has a hospital.", "South Tessel has no hospital.", "South Tessel"),
        ("King Aldric II died in 1410.", "King Aldric III died in 1452.", "Aldric III"),
        ("President Anna Berg was born in Oslo.", "Dr Berg was born in Bergen.", None),
        ("Varo F.C. was founded in 1897.", "Varo United was founded in 1899.", None),
    ],
)
def test_statements_on_a_namesake_are_not_read(claim, evidence, namesake):
    passages = [Passage(evidence)]
    kept, met = without_namesakes(claim, find_statements(claim, passages), passages)
    assert (met, bool(kept)) == (namesake, namesake is None)


@pytest.mark.parametrize(
    ("claim", "statement", "reason"),
    [
        ("It cost $62.2 billion.", "It cost $26.2 billion.", "gives $26.2 billion, not $62.2 billion"),
        ("The tower is in Rome.", "The tower is in Paris.", "says “Paris”, not “Rome”"),
        ("Bats are blind.", "Bats are not blind.", "denies it: “Bats are not blind”"),
        ("Bats are blind.", "All of them see well.", "says otherwise: “All of them see well”"),
    ],
)
def test_a_false_says_what_differs(claim, statement, reason):
    assert what_differs(claim, statement) == f"The source {reason}."


def test_of_a_long_statement_the_reason_has_the_stretch_that_matters():
    statement = f"{'Home News Sport Weather ' * 20}the old mill lies idle today {'and so on ' * 20}"
    reason = what_differs("The mill is busy.", statement)
    assert "mill lies idle" in reason
    assert len(reason) < 300


def test_an_abstention_names_the_open_part():
    assert what_is_open("Curie was born in Warsaw and studied law.", "Curie was born in Warsaw.") == (
        "No passage mentions “studied”, “law”. "
        "It would take a source that states or denies “Curie studied law”."
    )
