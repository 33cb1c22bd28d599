"""The documents' columns as a model's inputs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_covariate
from topicgrid.design.formula import formula_columns
from topicgrid.design.matrices import Design, build_design
from topicgrid.models.sizes import check_groups


def learn_covariates(
    formula: str, documents: pd.DataFrame, key: str
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The design matrix of all the documents, and the state that codes further ones.

    Knots and levels are learnt on the training side. `key` is the setting that messages name.
    """
    design = build_design(formula, documents[documents["split"] == "train"], key)
    return pd.DataFrame(design.transform(documents), columns=design.names), design.state


def check_content(formula: str, documents: pd.DataFrame) -> None:
    """Refuse too many groups in the user's terms, before their formula is found too wide."""
    (name,) = formula_columns(formula)
    check_groups(documents[find_covariate(name, documents, "content")].nunique())


def code_covariates(state: Mapping[str, Any], documents: pd.DataFrame) -> np.ndarray:
    """Further documents, whose columns may be spelt in another case or be absent."""
    design = Design.from_state(dict(state))
    known = {column.casefold(): column for column in design.columns}
    names = {
        c: known[c.casefold()] for c in documents if known.get(c.casefold(), c) not in documents
    }
    return design.transform(documents.rename(columns=names).reindex(columns=design.columns))
