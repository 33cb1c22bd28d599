"""Every count and score that the guides print."""

import pandas as pd
import pytest
from inaugural import FIXTURES, GUIDE, PHRASES, PUBLISHED, built, paragraphs

from topicgrid import vocabulary as v


@pytest.fixture(scope="module")
def unfiltered():
    return v.extract_ngrams(paragraphs().documents["text"], ngrams=2, **GUIDE)


@pytest.fixture(scope="module")
def scores():
    return v.score_collocations(paragraphs().documents["text"], phrases=PHRASES, **GUIDE)


def test_documents():
    documents = paragraphs().documents
    assert len(documents) == PUBLISHED["documents"]["n_documents"]
    assert documents["n_words"].sum() == PUBLISHED["documents"]["n_words"]


@pytest.mark.parametrize("name", ["bigrams", "compounds"])
def test_steps(name):
    steps = built(name).tables["diagnostics"].query("step != 'max_document_share'")
    figures = steps[["n_types", "n_occurrences", "n_documents"]].to_dict("records")
    assert figures == PUBLISHED[name]["steps"]


def test_library_steps_give_the_same_figures(unfiltered):
    frequent = v.filter_vocabulary(unfiltered, min_documents=5)
    specific = v.filter_group_quantile(frequent, 0.25)
    table = v.vocabulary_diagnostics({"all": unfiltered, "a": frequent, "b": specific})
    assert table.iloc[:, 1:4].to_dict("records") == PUBLISHED["bigrams"]["steps"]
    assert table["removed_occurrences"].tolist() == [0, 20733, 8827]


def test_final_counts_are_the_reference_table():
    ours = built("bigrams").counts.to_frame(built("bigrams").document_ids)
    theirs = pd.read_parquet(FIXTURES / "counts.parquet")
    assert set(ours[list(theirs)].itertuples(index=False)) == set(theirs.itertuples(index=False))


def test_highest_tf_idf(unfiltered):
    frequent = v.filter_vocabulary(unfiltered, min_documents=5)
    ids = paragraphs().documents["document_id"]
    top = frequent.to_frame(ids, tf_idf=v.compute_tf_idf(frequent)).nlargest(5, "tf_idf")
    rows = top[["document_id", "token", "count", "tf_idf"]].round(6).values.tolist()
    assert rows == PUBLISHED["bigrams"]["highest_tf_idf_after_the_frequency_filter"]


def test_tf_idf_by_address(unfiltered):
    table = v.distinctive_tokens(unfiltered, paragraphs().documents["Year"], n=3)
    ours = table[["group", "token", "tf_idf"]].round(9).values.tolist()
    for row in PUBLISHED["bigrams"]["tf_idf_of_unfiltered_counts_summed_by_address"]:
        assert row in ours


@pytest.mark.parametrize("row", PUBLISHED["collocations"]["scores"], ids=lambda row: row["token"])
def test_collocation_scores(scores, row):
    ours = scores.round({"npmi": 7, "t_score": 6, "c_value": 6}).set_index("token", drop=False)
    assert ours.loc[row["token"], list(row)].to_dict() == row


def test_collocation_rules(scores):
    rules = {"npmi >= 0.5": {"rule": "npmi"}, "top 100 by t-score": {"rule": "top_n", "n": 100}}
    table = v.compare_collocation_rules(scores, rules)
    for ours, row in zip(table.to_dict("records"), PUBLISHED["collocations"]["rules"], strict=True):
        assert {key: ours[key] for key in row} == row
    assert table["n_shared"].tolist() == [54, 10, 54, 10]
    assert table["only_here"][3] == "time_of_peace, system_of_government"


def test_rewriting():
    table = built("compounds").tables["diagnostics_by_ngram"].query("step == 'all'")
    table = table.rename(columns={"n_types": "distinct", "n_occurrences": "occurrences"})
    assert (
        table.drop(columns="step").to_dict("records") == PUBLISHED["compounds"]["after_rewriting"]
    )
