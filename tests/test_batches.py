"""No table depends on the size of a batch."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topicgrid.core.batches import batches
from topicgrid.corpus.documents import build_documents
from topicgrid.corpus.preparation import prepare_texts
from topicgrid.corpus.settings import DocumentSettings, LanguageSettings, SplitSettings
from topicgrid.corpus.words import read_words, write_words
from topicgrid.models.checks import token_totals
from topicgrid.selection.residuals import dispersion
from topicgrid.vocabulary.build import build_vocabulary
from topicgrid.vocabulary.settings import VocabularySettings

PIECES = (
    "the|of|and|New York|harbours|Harbour|employment|employ- ment|IRAK|Irak|&amp;|<b>tide</b>|"
    "www.example.org/a|wheat,|barley.|\n\n|café|Lehrer*innen|1984|@ann|#sea"
).split("|")


def texts():
    rng = np.random.default_rng(0)
    rows = [" ".join(rng.choice(PIECES, rng.integers(1, 60))) for _ in range(120)]
    rows[70], rows[90], rows[100] = rows[5] + " tide", "one page\fand another page", "…"
    spoken = np.where(np.arange(120) // 10 == 8, "tr", "en")
    return pd.DataFrame({"text_id": [f"t{i}" for i in range(120)], "text": rows, "said": spoken})


def tables(unit, folder):
    prepared = prepare_texts(
        texts(), None, LanguageSettings(column="said"), SplitSettings.check({"test_share": 0.3})
    )
    settings = DocumentSettings.check({"unit": unit, "chunk_words": 15, "min_words": 1})
    documents, words, duplicates, _ = build_documents(prepared.texts, settings)
    write_words(words, documents["document_id"], folder / "words.parquet")
    words = read_words(folder / "words.parquet")
    phrases = {"normalize": "stem", "phrases": {"rule": "npmi"}, "min_tokens": 2}
    built = build_vocabulary(documents, words, VocabularySettings.check(phrases))
    applied = built.vocabulary.apply(words, documents["language"].to_numpy())
    return [
        documents,
        duplicates,
        pd.DataFrame({"words": [words[d] for d in range(len(words))]}),
        pd.DataFrame({"flags": words.flags}),
        built.counts.to_frame(built.document_ids),
        pd.DataFrame(applied.counts.matrix.toarray()),
        pd.DataFrame({"unknown": applied.share_unknown, "emptied": applied.emptied_by}),
    ]


@pytest.mark.parametrize("unit", ["text", "paragraph", "chunk", "words"])
@pytest.mark.parametrize("size", [40, 900])
def test_texts_to_counts(unit, size, tmp_path, monkeypatch):
    whole = tables(unit, tmp_path)
    monkeypatch.setattr("topicgrid.core.batches.TEXT_BYTES", size)
    monkeypatch.setattr("topicgrid.core.batches.WORDS", size * 2)
    monkeypatch.setattr("topicgrid.corpus.words._WORDS_PER_ROW_GROUP", size * 2)
    for ours, expected in zip(tables(unit, tmp_path), whole, strict=True):
        pd.testing.assert_frame_equal(ours, expected)


def test_sums_over_counts(monkeypatch):
    rng = np.random.default_rng(0)
    counts = sparse.csr_array(rng.poisson(1, (200, 30)))
    theta, beta = rng.dirichlet(np.ones(3), 200), rng.dirichlet(np.ones(30), 3)
    whole = dispersion(counts, theta, beta)
    monkeypatch.setattr("topicgrid.core.batches.ENTRIES", 50)
    assert dispersion(counts, theta, beta) == pytest.approx(whole, rel=1e-12)
    np.testing.assert_array_equal(token_totals(counts), counts.toarray().sum(axis=0))


@pytest.mark.parametrize("seed", range(20))
def test_batches_cover_every_row_once(seed):
    rng = np.random.default_rng(seed)
    offsets = np.append(0, np.cumsum(rng.choice([0, 1, 30], seed)))
    runs = batches(offsets, 7)
    assert runs and [row for run in runs for row in range(seed)[run]] == list(range(seed))
    assert all(offsets[run.stop] - offsets[run.start] < 7 + 30 for run in runs)
