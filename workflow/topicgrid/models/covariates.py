"""The documents' columns as a model's inputs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.design.matrices import Design, build_design


def learn_covariates(
    formula: str, documents: pd.DataFrame, key: str
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The design matrix of all the documents, and the state that codes further ones.

    Knots and levels are learnt on the training side. `key` is the setting that messages name.
    """
    design = build_design(formula, documents[documents["split"] == "train"], key)
    return pd.DataFrame(design.transform(documents), columns=design.names), design.state


def code_covariates(state: Mapping[str, Any], documents: pd.DataFrame) -> np.ndarray:
    """Further documents, whose columns may be spelt in another case or be absent."""
    design = Design.from_state(dict(state))
    known = {column.casefold(): column for column in design.columns}
    names = {
        c: known[c.casefold()] for c in documents if known.get(c.casefold(), c) not in documents
    }
    return design.transform(documents.rename(columns=names).reindex(columns=design.columns))
