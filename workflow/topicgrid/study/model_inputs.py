"""What the workflow has built for a model, because its family needs it."""

import numpy as np

from topicgrid.core.columnar import read_arrays
from topicgrid.models.family import Needs
from topicgrid.models.inputs import Inputs
from topicgrid.study.results import Results
from topicgrid.vocabulary.placement import CountedCorpus


def read_inputs(results: Results, corpus: CountedCorpus, needs: Needs) -> Inputs:
    """The counts, with the covariates that were built for a model."""
    tables = {
        name: read_arrays(results.at(covariates=name).grid["matrix"]) for name in needs.formulas
    }
    matrices = {name: np.column_stack(list(table.values())) for name, table in tables.items()}
    return Inputs(corpus.counts, corpus.tokens).with_covariates(matrices)


def read_anchors(results: Results, needs: Needs, name: str) -> np.ndarray | None:
    """`anchors` or `heldout_anchors`, if the model needs any."""
    return read_arrays(results.grid[name], ["column"])["column"] if needs.anchors else None
