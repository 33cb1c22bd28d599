"""Whatever part of the documents is taken, its rows of the three tables belong together."""

import numpy as np
import pandas as pd
import pytest

from topicgrid.corpus import tokenize
from topicgrid.vocabulary import VocabularySettings, build_vocabulary
from topicgrid.vocabulary.placement import Placement


@pytest.mark.parametrize("seed", range(5))
def test_rows_belong_together(seed):
    """A text's length is its mark, which its counts and its θ must show. Some have no token."""
    rng, n = np.random.default_rng(seed), 60
    lengths = rng.permutation(n) * (rng.random(n) > 0.15)
    copies = np.flatnonzero(rng.random(n) < 0.2)
    twins = rng.choice(np.setdiff1d(range(n), copies), len(copies))
    lengths[copies] = lengths[twins]
    documents = pd.DataFrame({"document_id": [f"d{i}" for i in range(n)], "mark": lengths})
    documents = documents.assign(language="en", split=rng.choice(["train", "test"], n))
    documents.loc[copies, "duplicate_of"] = documents["document_id"].to_numpy()[twins]
    words = tokenize(["the " + "wheat " * length for length in lengths])
    built = build_vocabulary(documents, words, VocabularySettings(min_tokens=1))
    placement = Placement({name: column.to_numpy() for name, column in built.rows.items()})

    counts = built.counts.matrix.toarray()
    theta = placement.with_copies(counts)
    assert np.nan_to_num(placement.by_document(theta, n)[:, 0]).tolist() == lengths.tolist()
    originals = documents[documents["duplicate_of"].isna() & (lengths > 0)]
    sides = [originals[originals["split"] == side] for side in ("train", "test")]
    parts = placement.training, placement.test, placement.counted, placement.originals
    for part, expected in zip(parts, [*sides, pd.concat(sides), originals]):
        assert part.of_documents(documents).equals(expected)
        assert part.ids.tolist() == expected["document_id"].tolist()
        assert part.of_counts(counts)[:, 0].tolist() == expected["mark"].tolist()
        assert part.of_theta(theta)[:, 0].tolist() == expected["mark"].tolist()
        assert part.is_among(np.arange(30)).tolist() == (expected.index < 30).tolist()
