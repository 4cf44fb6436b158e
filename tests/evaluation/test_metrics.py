import numpy as np
import pytest

from oracle.core.reply import Answer
from oracle.evaluation.fitting import Example, fit, held_out
from oracle.evaluation.metrics import calibration_error, precision_by_coverage, score, summarise, wilson
from oracle.evaluation.trials import Prediction, Trial
from oracle.judges.local.assessment import Assessment
from oracle.judges.local.calibration import Calibration

T, F, U = Answer.TRUE, Answer.FALSE, Answer.UNVERIFIABLE


def test_the_scores_of_a_worked_example():
    calls = [
        Prediction(T, 90),
        Prediction(T, 90),
        Prediction(U, 40),
        Prediction(F, 70),
        Prediction(T, 90),
        Prediction(None, None),
    ]
    scores = score([T, T, T, F, F, F], calls)
    assert scores["accuracy"] == 3 / 6
    assert scores["coverage"] == 4 / 6
    assert scores["precision"] == 3 / 4
    assert scores["precision_by_answer"] == {T: 2 / 3, F: 1}
    assert scores["macro_f1"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert scores["ece"] == pytest.approx((3 * (0.9 - 2 / 3) + 0.3) / 4)
    assert scores["ece_all"] == pytest.approx((3 * (0.9 - 2 / 3) + 0.3 + 0.4) / 5)
    assert scores["confusion"][F] == {T: 1, F: 1, U: 0, "FAILED": 1}
    assert scores["macro_f1_interval"][0] < scores["macro_f1"] < scores["macro_f1_interval"][1]


def test_a_judge_that_always_abstains_has_no_precision():
    scores = score([T, U], [Prediction(U, 50)] * 2)
    assert (scores["coverage"], scores["precision"], scores["ece"]) == (0, None, None)


def test_the_wilson_interval_matches_the_published_one():
    # Newcombe (1998), table II.
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_an_80_that_is_right_four_times_in_five_has_no_calibration_error():
    assert calibration_error([(80, True)] * 4 + [(80, False)]) == pytest.approx(0)


def test_equally_confident_answers_enter_the_curve_together():
    assert precision_by_coverage([(70, True), (90, True), (70, False)], 4) == [(1 / 4, 1), (3 / 4, 2 / 3)]


def test_shared_mistakes_are_set_against_chance_and_the_panel_against_its_best_judge():
    def trial(*answers):
        ballots = {name: Prediction(answer, 80) for name, answer in zip("abc", answers, strict=True)}
        return Trial("claim", T, ballots["a"], ballots)

    summary = summarise([trial(F, F, T), trial(T, T, T)] * 20)
    assert summary["shared_errors"]["pairs"][0] == {"judges": ["a", "b"], "rate": 0.5, "by_chance": 0.25}
    assert summary["shared_errors"]["firm_rate"] == 0.5
    assert summary["over_best_judge"]["judge"] == "c"
    assert summary["over_best_judge"]["accuracy_interval"][1] < 0
    assert summary["baseline"]["accuracy"] == 1


def test_fitting_recovers_the_weights_that_made_the_labels():
    truth, random = Calibration((0.5, 1.5), (-0.5, -1), 70), np.random.default_rng(1)
    examples = []
    for number, signal in enumerate(random.normal(size=3000)):
        chances = truth.chances((1, signal))
        label = list(chances)[random.choice(3, p=list(chances.values()))]
        examples.append(Example(Assessment("", T, (1, signal)), label, str(number)))
    fitted = fit(examples, Calibration((0, 0), (0, 0), 70), pull=1)
    assert fitted.true + fitted.false == pytest.approx(truth.true + truth.false, abs=0.2)


def test_a_group_is_never_scored_by_a_fit_that_saw_it():
    # Each group has a signal of its own, which only a fit that saw the group can weigh.
    examples = [Example(Assessment("", T, tuple(np.eye(10)[n % 10])), T, str(n % 10)) for n in range(30)]
    prior = Calibration((0,) * 10, (0,) * 10, 70)
    assert [own.true[n % 10] for n, own in enumerate(held_out(examples, prior, 1))] == [0] * 30
    assert min(fit(examples, prior, 1).true) > 0


def test_calibration_can_withhold_an_answer_but_never_make_one():
    sure_of_false = Calibration((0,), (5,), 70)
    assert Assessment("", F, (1,)).opinion(sure_of_false).answer is F
    assert Assessment("", U, (1,)).opinion(sure_of_false).answer is U
    assert Assessment("", T, (1,)).opinion(sure_of_false).answer is U
