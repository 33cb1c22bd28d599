"""Corpora with known topics and effects, from generators that share no code or constants."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Simulated(NamedTuple):
    """Independent documents in two groups. No row is empty, though a column may be."""

    counts: sparse.csr_array  # (D, V)
    group: np.ndarray  # (D,), bool
    beta: np.ndarray  # (K, V)
    differences: np.ndarray  # (K,), the population's mean share where `group`, minus elsewhere
