"""The E-step: each document's posterior mode η, by L-BFGS, and its covariance ν."""

from typing import Any

import numpy as np

from topicgrid.kernels.simd import (
    absolute,
    maximum,
    minimum,
    splat,
    subroutine,
    total,
    vector_kernel,
    vectors,
    where,
)
from topicgrid.models.stm.gradient import add_usage, evaluate
from topicgrid.models.stm.hessian import add_nu
from topicgrid.models.stm.layout import (
    MAX_MOVE,
    MEMORY,
    TOLERANCE,
    Documents,
    LaplaceScratch,
    Model,
)


@vector_kernel
def e_step(
    documents: Documents,
    model: Model,
    scratch: LaplaceScratch,
    batches: tuple[int, int],
    max_steps: int,
    with_nu: bool,
    usage: np.ndarray,
) -> float:
    """Move each η of a run of batches towards its mode, and return the sum of −f.

    `with_nu` adds −½ ln |H| to that and −ν to `scratch.minus_nu`. `usage` (V, K padded), unless it
    is empty, gains Σ_d c_dw φ_dw / β_w.
    """
    k = len(documents.eta)
    stored, eta = vectors(documents.eta), vectors(scratch.eta)
    bound = 0.0
    for batch in range(batches[0], batches[1]):
        for i in range(k):
            eta[i] = stored[i, batch]
        value = _minimise(documents, model, scratch, batch, max_steps)
        for i in range(k):
            stored[i, batch] = eta[i] - eta[k - 1]
        if len(usage):
            add_usage(documents, scratch, batch, usage)
        if with_nu:
            value += 0.5 * add_nu(documents, model, scratch, batch)
        bound -= total(value * vectors(documents.present)[batch])
    return bound


@subroutine
def _find_direction(scratch: LaplaceScratch, k: int, step: int) -> Any:
    """L-BFGS's two loops: direction ≈ H⁻¹ g. Returns gᵀ direction and its largest entry."""
    s, y = vectors(scratch.steps), vectors(scratch.changes)
    rho, alpha = vectors(scratch.factors[0]), vectors(scratch.factors[1])
    gradient, direction = vectors(scratch.gradient), vectors(scratch.direction)
    oldest = max(step - MEMORY, 0)
    for i in range(k):
        direction[i] = gradient[i]
    for past in range(step - 1, oldest - 1, -1):
        m, dot = past % MEMORY, splat(0)
        for i in range(k):
            dot += s[m, i] * direction[i]
        alpha[m] = rho[m] * dot
        for i in range(k):
            direction[i] -= alpha[m] * y[m, i]
    for i in range(k):
        direction[i] *= vectors(scratch.diagonal)[i]
    for past in range(oldest, step):
        m, dot = past % MEMORY, splat(0)
        for i in range(k):
            dot += y[m, i] * direction[i]
        for i in range(k):
            direction[i] += (alpha[m] - rho[m] * dot) * s[m, i]
    slope, largest = splat(0), splat(1e-12)
    for i in range(k):
        slope += gradient[i] * direction[i]
        largest = maximum(largest, absolute(direction[i]))
    return slope, largest


@subroutine
def _minimise(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, max_steps: int
) -> Any:
    """Up to `max_steps` of L-BFGS. Returns f, and leaves `scratch` describing the last η."""
    k, n = len(documents.eta), vectors(documents.lengths)[batch]
    eta, theta, expected = vectors(scratch.eta), vectors(scratch.theta), vectors(scratch.expected)
    gradient, direction = vectors(scratch.gradient), vectors(scratch.direction)
    s, y, rho = vectors(scratch.steps), vectors(scratch.changes), vectors(scratch.factors[0])
    moving = splat(1)
    value = evaluate(documents, model, scratch, batch, moving)
    for step in range(max_steps):
        plain = step < model.plain_steps
        for i in range(k):
            curvature = model.precision[i, i] + 0.5 * (n * theta[i] + expected[i])
            vectors(scratch.diagonal)[i] = splat(1 if i < k - 1 else 0) if plain else 1 / curvature
        slope, largest = _find_direction(scratch, k, step)
        moving *= slope > TOLERANCE
        if total(moving) == 0:
            break
        m = step % MEMORY
        for i in range(k):
            s[m, i], y[m, i] = 0, gradient[i]
        ceiling = value + 1e-6 * absolute(value)  # single precision cannot see a smaller rise
        length, changed = moving if plain else moving * minimum(MAX_MOVE / largest, 1), moving
        for _ in range(10):
            for i in range(k):
                move = where(changed, 0 - length * direction[i], s[m, i])
                eta[i] += move - s[m, i]
                s[m, i] = move
            value = evaluate(documents, model, scratch, batch, changed)
            changed *= value > ceiling
            if total(changed) == 0:
                break
            length *= 0.2
        bend = splat(0)
        for i in range(k):
            y[m, i] = gradient[i] - y[m, i]
            bend += s[m, i] * y[m, i]
        # f is not convex: a step along which it does not bend upwards is forgotten.
        rho[m] = where(bend > 1e-3 * length * slope + 1e-12, 1 / bend, 0)
    return value
