"""The E-step's kernels against f written out in double precision."""

import numpy as np
import pytest
from planted import plant

from topicgrid.kernels.simd import aligned_zeros
from topicgrid.models.checks import as_counts
from topicgrid.models.stm.layout import Model
from topicgrid.models.stm.posterior import FULL_SOLVE, Block, pack_beta, pack_precision, to_theta


class Problem:
    """Eleven documents: part of a batch, each with more words than the Hessian takes at once."""

    def __init__(self, k):
        rng = np.random.default_rng(k)
        truth = plant(k, n_documents=11, length=150, seed=k)
        self.k, self.counts, self.beta = k, truth.counts.toarray(), truth.beta + 1e-6
        root = rng.normal(size=(k - 1, k - 1))
        self.sigma = np.eye(k - 1) + root @ root.T / k
        self.precision = np.linalg.inv(self.sigma)
        self.model = Model(pack_beta(self.beta), pack_precision(self.sigma))
        self.block = Block(as_counts(truth.counts), slice(0, 11), k)
        self.block.restart(rng.normal(size=(11, k - 1)))

    def f(self, eta, d):
        residual = eta - self.block.mu[d]
        penalty = 0.5 * ((residual @ self.precision) * residual).sum(axis=-1)
        return penalty - np.log(to_theta(eta) @ self.beta) @ self.counts[d]

    def gradient(self, eta, d, h=1e-3):
        steps = h * np.eye(self.k - 1)
        return (self.f(eta + steps, d) - self.f(eta - steps, d)) / (2 * h)

    def hessian(self, eta, d, h=1e-3):
        steps = h * np.eye(self.k - 1)
        rows = [self.gradient(eta + step, d) - self.gradient(eta - step, d) for step in steps]
        return np.array(rows) / (2 * h)


@pytest.fixture(params=[2, 5, 16, 17, 18, 35])
def problem(request):
    return Problem(request.param)


def test_value_gradient_and_usage(problem):
    block, k = problem.block, problem.k
    block.eta[:] = np.random.default_rng(0).normal(0, 2, block.eta.shape)
    eta, usage = block.eta.astype(float), aligned_zeros(*problem.model.beta.shape)
    value = -block.improve(problem.model, 0, usage)
    assert value == pytest.approx(sum(problem.f(eta[d], d) for d in range(11)), rel=1e-6)
    for d in range(11):
        expected = problem.gradient(eta[d], d)
        np.testing.assert_allclose(block.scratch.gradient[: k - 1, d], expected, atol=2e-4)
    theta = to_theta(eta)
    expected = (problem.counts / (theta @ problem.beta)).T @ theta
    np.testing.assert_allclose(usage[:, :k], expected, rtol=1e-5)


def test_mode_and_hessian(problem):
    block, n = problem.block, len(problem.beta) - 1
    bound, total = block.approximate(problem.model, FULL_SOLVE)
    # The kernel keeps each document's ν in a lane of its own, as a negated lower triangle.
    lower = np.tril(-block.scratch.minus_nu[:n, :n, :11].transpose(2, 0, 1).astype(float))
    each, expected_bound = lower + np.tril(lower, -1).transpose(0, 2, 1), 0
    for d, (eta, nu) in enumerate(zip(block.eta.astype(float), each)):
        gradient, hessian = problem.gradient(eta, d), problem.hessian(eta, d)
        assert gradient @ nu @ gradient < 1e-4
        np.testing.assert_allclose(np.linalg.inv(nu), hessian, atol=5e-4)
        expected_bound -= problem.f(eta, d) + 0.5 * np.linalg.slogdet(hessian)[1]
    assert bound == pytest.approx(expected_bound, rel=1e-6)
    np.testing.assert_allclose(total, each.sum(axis=0), atol=1e-4)


def test_an_indefinite_hessian_gets_a_dominant_diagonal():
    problem = Problem(5)
    problem.precision = np.eye(4) / 50
    model = Model(problem.model.beta, pack_precision(50 * np.eye(4)))
    problem.block.eta[:] = np.random.default_rng(0).normal(0, 3, (11, 4))
    hessians = [problem.hessian(eta, d) for d, eta in enumerate(problem.block.eta.astype(float))]
    indefinite = [h for h in hessians if np.linalg.eigvalsh(h)[0] < 0]
    assert 0 < len(indefinite) < 11
    for h in indefinite:
        others = np.abs(h).sum(axis=1) - np.abs(h.diagonal())
        np.fill_diagonal(h, np.maximum(h.diagonal(), others + 1 / 50))
    _, nu = problem.block.approximate(model, 0)
    np.testing.assert_allclose(nu, np.linalg.inv(hessians).sum(axis=0), atol=0.03)


def test_rough_steps_give_the_usage_and_lead_to_the_modes(problem):
    block, usage = problem.block, aligned_zeros(*problem.model.beta.shape)
    block.step(problem.model, usage)
    even = np.full((11, problem.k), 1 / problem.k)
    expected = (problem.counts / (even @ problem.beta)).T @ even
    np.testing.assert_allclose(usage[:, : problem.k], expected, rtol=1e-5)
    for _ in range(400):
        block.step(problem.model, usage)
    for d, eta in enumerate(block.eta.astype(float)):
        assert np.abs(problem.gradient(eta, d)).max() < 0.02
