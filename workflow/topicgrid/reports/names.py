"""How reports name things."""

from collections.abc import Mapping
from typing import Any


def model_name(model: Mapping[str, Any]) -> str:
    """A fit, from its `vocabulary`, `model` and `k`."""
    return f"{model['model']} with {model['k']} topics on {model['vocabulary']}"
