import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topicgrid.design.matrices import build_design

FIXTURES = Path(__file__).parents[1] / "fixtures/inaugural"


@pytest.fixture(scope="session")
def inaugural():
    """The guides' table of counts, with R stm's fit of it at K = 15."""
    documents = pd.read_csv(FIXTURES / "documents.csv")
    table = pd.read_parquet(FIXTURES / "counts.parquet")
    beta = pd.read_parquet(FIXTURES / "stm_k15_beta.parquet").set_index("token")
    theta = pd.read_parquet(FIXTURES / "stm_k15_theta.parquet").set_index("document_id")
    rows = pd.Index(documents["document_id"]).get_indexer(table["document_id"])
    places = rows.astype(np.int32), beta.index.get_indexer(table["token"]).astype(np.int32)
    return SimpleNamespace(
        counts=sparse.csr_array((table["count"].to_numpy(), places)),
        design=build_design("~ s(Year)", documents).matrix,
        r_beta=beta.to_numpy().T,
        r_theta=theta.loc[documents["document_id"]].to_numpy(),
        r=json.loads((FIXTURES / "stm_k15.json").read_text(encoding="utf-8")),
    )
