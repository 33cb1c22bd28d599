"""A vocabulary's results, as the jobs after it read them."""

import numpy as np

from topicgrid.core.columnar import read_arrays, read_matrix
from topicgrid.study.results import Results
from topicgrid.vocabulary.placement import CountedCorpus, Placement


def read_tokens(results: Results) -> list[str]:
    """The names of the counts' columns."""
    return list(read_arrays(results.vocabulary["columns"], ["token"])["token"])


def read_placement(results: Results, with_emptied: bool = False) -> Placement:
    """Where the documents are in the counts and in θ."""
    return Placement(read_arrays(results.vocabulary["all_rows" if with_emptied else "rows"]))


def read_counted(results: Results, with_emptied: bool = False) -> CountedCorpus:
    """The counts, with their tokens and documents. The emptied ones can have empty rows."""
    counts, placement = (
        read_matrix(results.vocabulary["counts"]),
        read_placement(results, with_emptied),
    )
    if with_emptied:
        counts = placement.with_empty_rows(counts)
    return CountedCorpus(counts, read_tokens(results), placement)


def read_heldout(results: Results, corpus: CountedCorpus) -> np.ndarray:
    """A mask of the training documents: those that a second fit leaves out."""
    documents = read_arrays(results.corpus["heldout"], ["document"])["document"]
    return corpus.placement.training.is_among(documents.astype(int))
