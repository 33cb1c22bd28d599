"""What the workflow has built for a model, because its family needs it."""

from typing import Any

import numpy as np

from topicgrid.codebooks.guide import Guide
from topicgrid.core.columnar import read_arrays, read_matrix
from topicgrid.core.storage import read_json
from topicgrid.embeddings.vectors import Embeddings, read_passages
from topicgrid.models.family import Needs
from topicgrid.models.inputs import Inputs, group_numbers
from topicgrid.study.results import Results
from topicgrid.vocabulary.placement import CountedCorpus


def read_inputs(results: Results, corpus: CountedCorpus, needs: Needs) -> Inputs:
    """The counts, with the covariates that were built for a model."""
    matrices = {name: _read_matrix(results, name) for name in needs.formulas}
    embeddings, guide = read_embeddings(results, corpus, needs), read_guide(results, corpus, needs)
    inputs = Inputs(corpus.counts, corpus.tokens, embeddings=embeddings, guide=guide)
    return inputs.with_covariates(matrices)


def read_groups(results: Results) -> np.ndarray:
    """Of the rows of the counts, for a model that needs them."""
    return group_numbers(_read_matrix(results, "groups"))


def _read_matrix(results: Results, name: str) -> np.ndarray:
    return np.column_stack(list(read_arrays(results.at(covariates=name).grid["matrix"]).values()))


def read_guide(results: Results, corpus: CountedCorpus, needs: Needs) -> Guide | None:
    """For the rows of the counts, if the model has a codebook."""
    if not needs.codebook:
        return None
    vectors = read_json(results.grid["codebook"])["vectors"]
    whole = Guide(read_hits(results)[0], vectors and np.array(vectors, np.float32))
    return corpus.placement.counted.of_documents(whole)


def read_hits(results: Results) -> tuple[Any, Any]:
    """For all the documents: by category, and by keyword."""
    hits, n = (
        read_matrix(results.grid["keywords"]),
        len(read_json(results.grid["codebook"])["categories"]),
    )
    return hits[:, :n], hits[:, n:]


def read_embeddings(results: Results, corpus: CountedCorpus, needs: Needs) -> Embeddings | None:
    """For the rows of the counts, if the model needs any."""
    if not needs.embeddings:
        return None
    rows, n = (
        read_arrays(results.embeddings["rows"]),
        read_json(results.embeddings["encoder"])["shards"],
    )
    passages = read_passages([results.at(shard=i + 1).embeddings["vectors"] for i in range(n)])
    whole = Embeddings(passages, rows["text"], rows["language"])
    return corpus.placement.counted.of_documents(whole)


def read_anchors(results: Results, needs: Needs, name: str) -> np.ndarray | None:
    """`anchors` or `heldout_anchors`, if the model needs any."""
    return read_arrays(results.grid[name], ["column"])["column"] if needs.anchors else None
