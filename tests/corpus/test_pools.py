import pandas as pd
import pytest

from topicgrid import corpus
from topicgrid.design.matrices import build_design
from topicgrid.errors import StudyError

POSTS = pd.DataFrame(
    {
        "text_id": ["2", "1", "3", "4"],
        "author": list("aaab"),
        "thread": ["t1", "t1", "t2", "t3"],
        "time": [2, 1, 3, 4],
        "likes": [5, 0, 1, 1],
        "text": ["and its follow-up", "First post of a thread", "Another subject", "A post by b"],
    }
)


def test_the_guides_pools():
    pools = corpus.pool_texts(POSTS, ["author", "thread"], "time")
    assert pools["text"][0] == "First post of a thread\nand its follow-up"
    assert pools["document_id"].tolist() == ["a_t1", "a_t2", "b_t3"]
    figures = pools[["n_texts", "start", "end"]].values.tolist()
    assert figures == [[2, 1, 2], [1, 3, 3], [1, 4, 4]]
    # The guide prints 8 for the first, splitting at spaces; "follow-up" is two word positions.
    assert pools["n_words"].tolist() == [9, 2, 4]


def test_a_covariate_that_varies_inside_a_pool_is_named(tmp_path):
    with pytest.raises(StudyError, match="'likes' varies inside pools"):
        corpus.pool_texts(POSTS, ["thread"], covariates=["author", "likes"])
    settings = corpus.DocumentSettings(unit="pool", pool_by="thread")
    corpus.build_documents(POSTS, settings).documents.to_parquet(tmp_path / "documents.parquet")
    with pytest.raises(StudyError, match="'likes' varies inside pools"):
        build_design("~ likes", pd.read_parquet(tmp_path / "documents.parquet").iloc[[0, 1, 2]])


def test_texts_without_a_key_stay_apart():
    pools = corpus.pool_texts(POSTS.assign(thread=[None, None, "1", "1"]), ["thread"])
    assert dict(zip(pools["document_id"], pools["n_texts"])) == {"2": 1, "1": 1, "1_2": 2}


def test_a_copy_counts_in_its_pool_but_lends_it_no_words():
    spam = "buy one now and get one free"
    posts = POSTS.assign(thread=list("xyyz"), text=[spam, "own words", f"{spam.title()}!", spam])
    built = corpus.build_documents(posts, corpus.DocumentSettings(unit="pool", pool_by="thread"))
    assert built.documents["n_texts"].tolist() == [1, 2, 1]
    assert built.words[1] == ["own", "words"]
    assert built.documents["duplicate_of"].fillna("").tolist() == ["", "", "x"]
    assert built.members["document_id"].tolist() == list("xyyz")
