import numpy as np
import pytest
from inaugural import built, paragraphs
from small_vocabularies import bags, build

from topicgrid import corpus, vocabulary
from topicgrid.errors import StudyError
from topicgrid.vocabulary.diagnostics import harmful_steps

TEXTS = ["aa aa aa bb cc", "aa bb dd dd", "aa ee", "aa"]


@pytest.mark.parametrize(
    ("settings", "kept", "removed"),
    [
        ({"min_documents": 2}, "aa bb", [3, 4, 0]),
        ({"min_document_share": 0.75}, "aa", [4, 6, 0]),
        ({"max_documents": 1}, "cc dd ee", [2, 8, 1]),
        ({"max_document_share": 0.5}, "bb cc dd ee", [1, 6, 1]),
        ({"min_count": 2}, "aa bb dd", [2, 2, 0]),
        ({"max_count": 1}, "cc ee", [3, 10, 2]),
        ({"max_types": 2}, "aa bb", [3, 4, 0]),
        ({"min_tf_idf": 0.3}, "dd ee", [3, 9, 2]),
        ({"min_tokens": 3}, "aa bb cc dd", [1, 3, 2]),
    ],
)
def test_each_filter_reports_what_it_removed(settings, kept, removed):
    result = build(TEXTS, **settings)
    (key,) = settings
    assert result.counts.tokens["token"].tolist() == kept.split()
    step = result.tables["diagnostics"].set_index("step").loc[key]
    assert step[["removed_types", "removed_occurrences", "removed_documents"]].tolist() == removed
    assert (result.tables["tokens"]["removed_by"] == key).sum() == removed[0]
    assert result.dropped["stage"].tolist() == [key] * removed[2]


@pytest.mark.parametrize("by", ["ngram", "document", "all"])
@pytest.mark.parametrize("metric", ["tf_idf", "count", "n_documents"])
def test_quantiles_against_pandas(metric, by):
    counts = vocabulary.extract_ngrams(paragraphs().documents["text"][:80], ngrams=2)
    rows = counts.to_frame(range(80), tf_idf=vocabulary.compute_tf_idf(counts)).assign(all=1)
    rows["n_documents"] = rows.groupby("token")["count"].transform("size")
    groups = rows.groupby({"document": "document_id"}.get(by, by))[metric]
    expected = rows[metric] > groups.transform(lambda values: np.quantile(values, 0.3))
    if by == "document":
        expected |= rows[metric] == groups.transform("max")
    kept = vocabulary.filter_group_quantile(counts, 0.3, metric, by).to_frame(range(80))
    assert kept.values.tolist() == rows.loc[expected, list(kept)].values.tolist()


def test_every_document_is_kept_or_listed_with_its_stage():
    rare, usual = "all of this is so rare", "what of it and the economy"
    texts = ["the of", rare, f"{rare.title()}!", *[usual] * 200, "economy grows"]
    result = build(texts, duplicates="near", min_documents=2)
    assert result.dropped[["id", "stage"]].values.tolist() == [
        ["t0", "stop_words"],
        ["t1", "min_documents"],
        ["t2", "min_documents"],
    ]
    assert bags(result) == {"t3": {"economy": 1}, "t203": {"economy": 1}}
    assert result.rows["row"].tolist() == [0] * 200 + [1]


def test_a_filter_that_leaves_nothing():
    with pytest.raises(
        StudyError, match=r"min_count: 9 leaves nothing of the 5 .* 12 occ.* in 4 doc"
    ):
        build(TEXTS, min_count=9)


def test_harmful_steps_are_flagged():
    assert "longest quarter" in harmful_steps(built("bigrams").tables["diagnostics"])[0]
    assert "empties 2 of 4" in harmful_steps(build(TEXTS, min_tf_idf=0.3).tables["diagnostics"])[0]
    assert harmful_steps(vocabulary.build_vocabulary(*paragraphs()[:2]).tables["diagnostics"]) == []


SETTINGS = {
    "phrases": {"min_count": 3},
    "frequent_stop_words": 120,
    "normalize": "stem",
    "min_tokens": 12,
    "min_documents": 3,
    "min_tf_idf": 0.02,
    "tf_idf_quantile": 0.2,
    "quantiles": [{"quantile": 0.1, "by": "document"}],
}


def test_the_test_side_changes_nothing_that_is_learnt(tmp_path):
    texts = (
        paragraphs().documents[["document_id", "text"]].rename(columns={"document_id": "text_id"})
    )
    texts.loc[::7, "text"] += " zig- zag"
    split = corpus.SplitSettings(test_share=0.6)
    is_test = corpus.prepare_texts(texts, split=split).texts["split"] == "test"
    others = [
        "Le zigzag de la banque est dans le texte, avec une autre phrase.",
        *texts["text"][~is_test][:50],
    ]
    changed = texts.assign(text=texts["text"].mask(is_test, others[0]))
    changed.loc[np.flatnonzero(is_test)[:50], "text"] = others[1:]
    stored, training = [], []
    for table in (texts, changed):
        documents, words, *_ = corpus.build_documents(
            corpus.prepare_texts(table, split=split).texts
        )
        result = vocabulary.build_vocabulary(
            documents, words, vocabulary.VocabularySettings(**SETTINGS)
        )
        result.vocabulary.save(tmp_path / "vocabulary.json")
        stored.append((tmp_path / "vocabulary.json").read_text())
        training.append(result.counts.matrix[: (result.rows["role"] == "train").sum()].toarray())
    assert stored[0] == stored[1]
    assert np.array_equal(*training)


def test_a_stored_vocabulary_counts_its_own_texts_as_it_did(tmp_path):
    documents, words, *_ = paragraphs()
    result = vocabulary.build_vocabulary(
        documents, words, vocabulary.VocabularySettings(**SETTINGS)
    )
    result.vocabulary.save(tmp_path / "vocabulary.json")
    stored = vocabulary.Vocabulary.load(tmp_path / "vocabulary.json")
    applied = stored.apply(words, documents["language"].to_numpy())
    assert (applied.counts.matrix[result.rows["document"]] != result.counts.matrix).nnz == 0
    new = build(TEXTS).vocabulary.apply(
        corpus.tokenize(["the aa zz zz bb", "zz", ""]), np.array(["en"] * 3)
    )
    assert new.share_unknown == pytest.approx([0.5, 1, np.nan], nan_ok=True)
    assert new.emptied_by.tolist() == [None, "unknown words", "stop_words"]
