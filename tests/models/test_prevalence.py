import numpy as np

from topicgrid.models.stm.prevalence import Regression


def variational_ridge(x, y):
    """The regression as it is defined, with an inverse at every step."""
    n, p = x.shape
    tau, a, b = 1, p, 1
    for _ in range(300):
        c = np.linalg.inv(tau * x.T @ x + a * np.diag(np.arange(p) > 0))
        w = tau * c @ x.T @ y
        tau = 0.5 * (n + 1) / (0.5 * (((y - x @ w) ** 2).sum() + np.trace(x.T @ x @ c)) + b)
        b = 1 / (tau + 1)
        a = p / (4 / (a + 1) + w[1:] @ w[1:] + np.trace(c[1:, 1:]))
    return w


def test_regression_equals_its_definition():
    rng = np.random.default_rng(0)
    x = np.column_stack([np.ones(40), rng.normal(2, 1, (40, 4)) @ rng.normal(size=(4, 4))])
    eta = x @ rng.normal(size=(5, 3)) + rng.normal(0, 2, (40, 3))
    regression = Regression(x)
    coefficients, squares = regression.fit(regression.scores.T @ eta, eta.T @ eta)
    gamma = regression.gamma(coefficients)
    np.testing.assert_allclose(gamma.T, [variational_ridge(x, y) for y in eta.T], atol=1e-3)
    np.testing.assert_allclose(squares, (eta - x @ gamma).T @ (eta - x @ gamma))
