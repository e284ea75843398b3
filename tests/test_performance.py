"""The figures that say how well a method does, and the calibrator."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from textkin.authorship import performance
from textkin.authorship.calibration import calibrate_ratios, probabilities
from textkin.authorship.scorers.scorer import HeldOut


def test_calibration_error_by_hand():
    confidences, is_right = np.array([0.95] * 4 + [0.55] * 4), np.array([1, 1, 0, 0, 1, 1, 1, 0], bool)
    assert performance.calibration_error(confidences, is_right) == pytest.approx((0.45 + 0.2) / 2)


def test_the_interval_of_accuracy_is_wilsons_and_counts_works():
    is_right = np.arange(40) % 5 > 0
    expected = stats.binomtest(32, 40).proportion_ci(method="wilson")
    assert_allclose(performance.accuracy_interval(is_right, np.arange(40)), expected, atol=1e-6)
    # Ten chunks of each work, all right or all wrong, know no more than the works did.
    assert_allclose(performance.accuracy_interval(is_right.repeat(10), np.arange(40).repeat(10)), expected, atol=1e-6)


def test_the_interval_of_f1_holds_the_truth_19_times_in_20():
    random, truth, held = np.random.default_rng(0), np.arange(200) % 2, []
    for seed in range(60):
        predicted = truth ^ (random.random(200) < 0.25)
        low, high = performance.f1_interval(truth, predicted, np.arange(200), 2, seed)
        held.append(low < 0.75 < high)
        assert high - low == pytest.approx(2 * 1.96 * np.sqrt(0.75 * 0.25 / 200), rel=0.25)
    assert np.mean(held) > 0.85


def test_auc_and_cllr_equal_scikit_learn():
    random, is_genuine = np.random.default_rng(0), np.arange(90) % 3 == 0
    ratios = (random.normal(size=90) + is_genuine).round(1)
    assert performance.auc(ratios, is_genuine) == pytest.approx(roc_auc_score(is_genuine, ratios))
    loss = log_loss(is_genuine, 1 / (1 + 10**-ratios), sample_weight=np.where(is_genuine, 2, 1))
    assert performance.cllr(ratios, is_genuine) == pytest.approx(loss / np.log(2))
    assert performance.c_at_1(right=0.6, undecided=0.3) == pytest.approx((60 + 30 * 60 / 100) / 100)


def test_the_calibrator_equals_logistic_regression():
    random, is_genuine = np.random.default_rng(0), np.arange(200) % 2 == 0
    features = random.normal(size=(200, 3)) + is_genuine[:, None] - 0.5
    found = calibrate_ratios(features, np.zeros(200), is_genuine, np.ones(200), np.full(3, 2.0))
    assert_allclose(
        found,
        LogisticRegression(alpha=0.25, fit_intercept=False, tol=1e-9).fit(features, is_genuine).coef_[0],
        atol=1e-4,
    )


def test_ratios_do_not_depend_on_how_many_trials_are_genuine():
    random, is_genuine = np.random.default_rng(0), np.arange(20_000) % 10 == 0
    features = np.column_stack([random.normal(size=20_000) + 2 * is_genuine - 1, np.ones(20_000)])
    found = calibrate_ratios(features, np.zeros(20_000), is_genuine, np.ones(20_000), np.full(2, 10.0))
    assert_allclose(found, [2, 0], atol=0.1)  # the true log ratio of two unit normals at ±1


def test_a_few_works_never_give_certainty():
    trials = HeldOut(np.eye(2)[[0, 1, 0, 1]], np.array([0, 1, 0, 1]), np.arange(4))
    assert probabilities(np.eye(2), trials)[0, 0] == pytest.approx(5 / 6, abs=1e-3)


def test_no_errors_give_no_certainty():
    truth = np.repeat([0, 1], [500, 5])
    low, _ = performance.f1_interval(truth, truth, np.arange(505), 2, 0)
    recall = stats.beta.ppf(0.025, 5.5, 0.5)
    assert low == pytest.approx((1 + 2 * recall / (1 + recall)) / 2, abs=0.03)
