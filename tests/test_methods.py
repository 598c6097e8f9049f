"""Our closed forms and statistics, against the libraries' and against computing the slow way."""

import numpy as np
import pandas as pd
import pytest
from arrays import items, resources_with
from scipy import stats
from scipy.sparse import csr_array
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics import f1_score

from lexiscope.core.statistics import (
    bootstrap_estimate,
    bootstrap_weights,
    corrected_resampled_mean,
    estimate_mean,
    holm_adjusted,
)
from lexiscope.modelling import ridge
from lexiscope.modelling.falkon import solve_ridge
from lexiscope.modelling.nystrom import solve_exactly
from lexiscope.modelling.products import PairProducts
from lexiscope.tasks.association.models.bilinear import Bilinear
from lexiscope.tasks.association.regression import train
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.models.plsr import Plsr


@pytest.fixture
def random():
    return np.random.default_rng(0)


def random_kernel(random, n_items):
    cosines = np.corrcoef(random.normal(size=(n_items, 8)))
    return ridge.gaussian_kernel(cosines, gamma=1)


def test_plsr_equals_scikit_learns(random):
    vectors = random.normal(size=(50, 12))
    norms = Norms(items(40), np.arange(30), csr_array(random.random((40, 30))))
    resources = resources_with(vectors)
    ours = Plsr(components=5).fit(norms, resources)
    theirs = PLSRegression(5, scale=False, tol=1e-16, max_iter=10_000).fit(
        vectors[:40], norms.relative_frequencies.toarray()
    )
    np.testing.assert_allclose(ours.predict(items(50)[40:], resources), theirs.predict(vectors[40:]), atol=1e-6)


def test_leave_one_out_equals_refitting(random):
    kernel = random_kernel(random, 20)
    closed_form = ridge.leave_one_out_weights(ridge.invert_kernel(kernel, 0.1))[:1]
    refitted = ridge.prediction_weights(kernel[:1, 1:], ridge.invert_kernel(kernel[1:, 1:], 0.1))
    np.testing.assert_allclose(closed_form, np.insert(refitted, 0, 0, axis=1), atol=1e-5)


def test_inverting_in_blocks_equals_inverting(random):
    kernel = random_kernel(random, 1200)
    in_blocks = ridge.invert_in_blocks(lambda rows: kernel[rows], len(kernel), 0.1)
    exact = np.linalg.inv(kernel + 1 + 0.1 * np.eye(len(kernel)))
    np.testing.assert_allclose(in_blocks, exact, atol=0.01 * exact.max())  # float32 needs a little on the diagonal


def test_the_kernel_combination_favours_the_informative_kernel(random):
    informative, noise = random.normal(size=(2, 60, 40)) / 6
    kernels = np.array([noise @ noise.T, informative @ informative.T])
    targets = informative @ random.normal(size=(40, 9))
    noise_weight, informative_weight = ridge.learn_kernel_combination(kernels, targets).weights
    assert informative_weight > 3 * noise_weight


def test_the_gradient_of_the_leave_one_out_error_is_its_slope(random):
    kernels = np.array([random_kernel(random, 40), random_kernel(random, 40)], np.float32)
    targets = random.normal(size=(40, 3)).astype(np.float32)

    def error_and_gradient(settings):
        return ridge._leave_one_out_error(kernels, ridge.KernelCombination(settings[:2], settings[2]), targets)

    settings = np.array([0.7, 0.4, 0.3])
    steps = 0.01 * np.eye(3)
    slopes = [
        (error_and_gradient(settings + step)[0] - error_and_gradient(settings - step)[0]) / 0.02 for step in steps
    ]
    np.testing.assert_allclose(error_and_gradient(settings)[1], slopes, rtol=0.03, atol=0.1)


def test_a_kernel_of_duplicates_is_inverted_with_hardly_any_penalty(random):
    kernel = np.tile(random_kernel(random, 20), (40, 40))
    combination = ridge.learn_kernel_combination(kernel[None], np.tile(random.normal(size=(20, 2)), (40, 1)))
    assert combination.penalty < 0.1


def fitted_by_conjugate_gradients(kernel, targets, penalty):
    return kernel @ solve_ridge(kernel, kernel.copy(), targets, penalty)


def fitted_exactly(kernel, targets, penalty):
    coefficients, fitted_values = solve_exactly(np.tril(kernel), targets, penalty)
    np.testing.assert_allclose(kernel @ coefficients, fitted_values, atol=1e-3)
    return fitted_values


@pytest.mark.parametrize("fit", [fitted_by_conjugate_gradients, fitted_exactly])
@pytest.mark.parametrize("n_items", [60, 700])
def test_a_solver_equals_kernel_ridge_on_each_columns_known_rows(random, fit, n_items):
    kernel = random_kernel(random, n_items)
    targets = random.normal(size=(n_items, 2))
    targets[:20, 1] = np.nan
    fitted_values = fit(kernel.astype(np.float32), targets, penalty=0.3)
    for column, known in enumerate([slice(None), slice(20, None)]):
        among_known = kernel[known, known]
        regularized = among_known + 0.3 * np.eye(len(among_known))
        exact = kernel[:, known] @ np.linalg.solve(regularized, targets[known, column])
        np.testing.assert_allclose(fitted_values[:, column], exact, atol=0.05)


@pytest.mark.parametrize("n_pairs", [30, 3000, 10_000])
def test_pair_products_agree_on_grids_and_scattered_pairs(random, n_pairs):
    left, right = random.normal(size=(2, 500, 4))
    cues, targets = random.integers(500, size=(2, n_pairs))
    np.testing.assert_allclose(PairProducts(cues, targets)(left, right), (left @ right.T)[cues, targets], atol=1e-5)


def test_the_regressions_variants_do_what_they_say(random):
    start = random.normal(size=(30, 4)).astype(np.float32)
    cues, targets = random.integers(30, size=(2, 400))
    similarity = (start[cues] * start[targets]).sum(axis=1)

    def fit(strengths=similarity, epochs=10, **settings):
        return train({"out": start, "into": start}, cues, targets, strengths, Bilinear(epochs=epochs, **settings))

    plain = fit()
    assert plain.w > 0
    assert fit(-similarity).w >= 0

    frozen = fit(freeze="out").tables
    assert (frozen["out"] == start).all()
    assert (frozen["into"] != start).any()

    not_affine = fit(affine=False)
    assert (not_affine.w, not_affine.b) == (1, 0)

    assert np.linalg.norm(fit(l2=1).tables["out"]) < np.linalg.norm(plain.tables["out"])
    assert np.linalg.norm(fit(retrofit=1).tables["out"] - start) < np.linalg.norm(plain.tables["out"] - start)
    assert fit(keep_best=True).w > fit(keep_best=True, epochs=1).w


def test_the_interval_of_a_mean_is_students_and_the_bootstrap_agrees(random):
    values = random.normal(0.3, size=200)
    t_test = stats.ttest_1samp(values, 0)
    assert estimate_mean(values)[1:4] == pytest.approx((*t_test.confidence_interval(), t_test.pvalue))
    resampled_means = bootstrap_weights(200) @ values / 200
    assert bootstrap_estimate(resampled_means)[:3] == pytest.approx(estimate_mean(values)[:3], abs=0.02)


def test_overlapping_splits_widen_the_interval_by_nadeau_and_bengios_factor(random):
    values = random.normal(0.3, size=10)
    test_to_training = 138 / 400
    independent = estimate_mean(values)
    overlapping = corrected_resampled_mean(values, test_to_training)
    widening = (overlapping.ci_high - overlapping.ci_low) / (independent.ci_high - independent.ci_low)
    assert widening == pytest.approx((1 + len(values) * test_to_training) ** 0.5)


def test_holms_correction():
    assert holm_adjusted(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


def test_headline_metrics_follow_from_the_predictions(starter_run):
    metrics = pd.read_parquet(starter_run / "metrics.parquet").query("variant == 'default' and subset == 'all'")
    norms = pd.read_parquet(starter_run / "tables/norms/starter-norms.parquet")
    listed_pairs = set(norms.set_index(["concept", "property"]).index)

    def precision(rows):
        top_ten = rows[rows["rank"] <= 10]
        return top_ten.set_index(["concept", "property"]).index.isin(listed_pairs).mean()

    measures = [
        ("norms", "precision@10", precision),
        ("association", "mse", lambda rows: ((rows["gold"] - rows["score"]) ** 2).mean()),
        ("association", "spearman", lambda rows: rows["gold"].corr(rows["score"], "spearman")),
        ("attributes", "macro-f1", lambda rows: f1_score(rows["gold"], rows["predicted"], average="macro")),
    ]
    for task, metric, measure in measures:
        stored = metrics[(metrics["task"] == task) & (metrics["metric"] == metric)].set_index(["model", "split"])
        predictions = pd.read_parquet(starter_run / "predictions" / f"{task}.parquet")
        for (model, split), rows in predictions.groupby(["model", "split"]):
            if model == "mean" and metric == "spearman":
                continue  # constant predictions have no correlation
            figure = stored.loc[model, split]
            assert figure["value"] == pytest.approx(measure(rows))
            assert figure["ci_low"] <= measure(rows) <= figure["ci_high"]


def test_controls_ceilings_and_ablations_are_reported(starter_run):
    metrics = pd.read_parquet(starter_run / "metrics.parquet")
    means = metrics.query("split == 'mean' and metric == 'precision@10' and subset == 'all'")
    precision = means.set_index(["model", "variant"])["value"]
    assert precision["kernel", "shuffled"] < precision["frequency", "default"] + 0.03 < precision["kernel", "default"]
    assert precision["ceiling", "ceiling"] > precision["fused", "default"] > precision["kernel", "default"]
    assert precision["fused", "without-starter-commonsense"] != precision["fused", "default"]
    assert "no-starter-norms-concept" in set(metrics["subset"])
