import numpy as np
from numba import njit

from topicgrid.kernels.simd import WIDTH, exp, four_totals, log, transpose, vectors


@njit
def exp_and_log(x, out):
    for i in range(len(x) // WIDTH):
        vectors(out)[0, i] = exp(vectors(x)[i])
        vectors(out)[1, i] = log(vectors(out)[0, i])


def test_exp_and_log_are_accurate_to_single_precision():
    x = np.linspace(-80, 80, 1000 * WIDTH, dtype=np.float32)
    out = np.empty((2, len(x)), np.float32)
    exp_and_log(x, out)
    np.testing.assert_allclose(out[0], np.exp(x.astype(float)), rtol=4e-7)
    np.testing.assert_allclose(out[1], np.log(out[0].astype(float)), rtol=4e-7)


def test_transpose():
    square = np.arange(WIDTH**2, dtype=np.float32).reshape(WIDTH, WIDTH)
    expected = square.T.copy()
    njit(lambda array: transpose(vectors(array), 0))(square)
    np.testing.assert_array_equal(square, expected)


def test_four_totals_keep_their_order():
    rows = np.random.default_rng(0).integers(1000, size=(4, WIDTH)).astype(np.float32)

    @njit
    def totals(array):
        x = vectors(array)
        return four_totals((x[0], x[1], x[2], x[3]))

    assert totals(rows) == tuple(rows.sum(axis=1))
