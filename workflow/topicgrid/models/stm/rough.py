"""A step of η that costs one pass over the words."""

from typing import Any

import numpy as np

from topicgrid.kernels.lane_algebra import multiply
from topicgrid.kernels.simd import (
    WIDTH,
    absolute,
    maximum,
    splat,
    vector_inlined,
    vector_kernel,
    vectors,
    where,
)
from topicgrid.models.stm.gradient import add_usage, find_gradient
from topicgrid.models.stm.layout import (
    MAX_MOVE,
    TOLERANCE,
    Documents,
    LaplaceScratch,
    Model,
)

GRADIENT_STEPS = 3  # conjugate ones, in a rough step


@vector_kernel
def rough_step(
    documents: Documents, model: Model, scratch: LaplaceScratch, usage: np.ndarray
) -> None:
    """Add to `usage`, and then move each η one step without another look at its words.

    It aims at the minimum of a quadratic guess at EM's bound, which bends more than f does.
    """
    k = len(documents.eta)
    stored, eta, move = vectors(documents.eta), vectors(scratch.eta), vectors(scratch.steps[0])
    for batch in range(len(documents.lengths) // WIDTH):
        for i in range(k):
            eta[i] = stored[i, batch]
        find_gradient(documents, model, scratch, batch, splat(1))
        add_usage(documents, scratch, batch, usage)
        _conjugate_gradients(model, scratch, k, vectors(documents.lengths)[batch])
        largest = splat(MAX_MOVE)
        for i in range(k):
            largest = maximum(largest, absolute(move[i]))
        length = MAX_MOVE / largest
        for i in range(k):
            stored[i, batch] = eta[i] - length * (move[i] - move[k - 1])


@vector_inlined
def _conjugate_gradients(model: Model, scratch: LaplaceScratch, k: int, n: Any) -> None:
    """`steps[0]` ≈ B⁻¹ g, where vᵀ B v = vᵀ Σ⁻¹ v + Σ_k h_k (v_k − θ · v)², and h is the mean of
    n θ and the expected counts. Uses up the gradient and those counts."""
    move, left = vectors(scratch.steps[0]), vectors(scratch.gradient)
    theta, h, scale = vectors(scratch.theta), vectors(scratch.expected), vectors(scratch.diagonal)
    direction, product = vectors(scratch.direction), vectors(scratch.residual)
    for i in range(k):
        h[i] = 0.5 * (n * theta[i] + h[i])
        move[i], direction[i], scale[i] = 0, 0, 1 / (model.precision[i, i] + h[i])
    before = splat(1)
    for _ in range(GRADIENT_STEPS):
        size, mean, pull, bend = splat(1e-12), splat(0), splat(0), splat(1e-12)
        for i in range(k):
            size += left[i] * left[i] * scale[i]
        kept, before = size / before, size
        for i in range(k):
            direction[i] = left[i] * scale[i] + kept * direction[i]
            mean += theta[i] * direction[i]
        multiply(model.precision, direction, product, k)
        for i in range(k):
            apart = h[i] * (direction[i] - mean)
            product[i] += apart
            pull += apart
        for i in range(k):
            product[i] -= theta[i] * pull
            bend += direction[i] * product[i]
        length = where(size > TOLERANCE, size / maximum(bend, 1e-3 * size), 0)
        for i in range(k):
            move[i] += length * direction[i]
            left[i] -= length * product[i]
