import random

import pandas as pd
import pytest

from topicgrid.corpus import DocumentSettings, Ledger, build_documents, chunk_texts, tokenize


def table(*texts):
    return pd.DataFrame({"text_id": [f"t{i}" for i in range(len(texts))], "text": texts})


def lines(n, length):
    return "\n".join([" ".join(["word"] * length)] * n)


def sizes(texts, **settings):
    return chunk_texts(texts, **settings).groupby("text_id")["n_words"].agg(list).tolist()


GUIDE = table(lines(4, 120), lines(30, 90))


def test_the_guides_chunks():
    assert sizes(GUIDE) == [[360, 120], [360] * 7 + [180]]
    assert sizes(GUIDE, unit="words") == [[480], [400] * 6 + [300]]
    assert sizes(GUIDE, unit="parts", n_chunks=3) == [[160] * 3, [900] * 3]
    assert sizes(GUIDE, unit="text") == [[480], [2700]]


def test_max_chunks_are_spread_and_their_cost_is_reported():
    ledger = Ledger()
    kept = build_documents(GUIDE, DocumentSettings(unit="words", max_chunks=3), ledger=ledger)
    assert kept.documents["document_id"].tolist() == ["t0_001", "t1_002", "t1_004", "t1_006"]
    assert kept.documents["n_chunks"].tolist() == [1, 7, 7, 7]
    assert ledger.flow["share_of_words_dropped"][0] == pytest.approx(1500 / 3180)


def test_only_an_overlong_paragraph_is_cut():
    text = "\n".join([lines(1, 50), lines(1, 1000), lines(1, 50), lines(1, 700)])
    assert sizes(table(text)) == [[50, 400, 400, 200, 50, 700]]


def test_paragraphs_end_at_blank_lines_if_the_text_has_any():
    texts = table("\n\none\r\ntwo\r\n \u00a0\r\nthree\n\n", "four\nfive six\n")
    documents = chunk_texts(texts, unit="paragraph")
    assert documents["text"].tolist() == ["one\r\ntwo", "three", "four", "five six"]
    assert chunk_texts(texts, unit="paragraph", min_words=2)["document_id"].tolist() == [
        "t0_001",
        "t1_002",
    ]


@pytest.mark.parametrize(
    "settings",
    [
        {"unit": "paragraph"},
        {"unit": "chunk", "chunk_words": 6},
        {"unit": "words", "chunk_words": 5},
        {"unit": "parts", "n_chunks": 4},
    ],
)
def test_no_character_is_lost_and_counts_match_the_texts(settings):
    rng = random.Random(1)
    parts = ["été ", "“so-so” ", "b, ", "\n", "\n\n", "*** ", "经济 ", "x"]
    texts = table(*("".join(rng.choices(parts, k=rng.randrange(60))) for _ in range(100)))
    documents = chunk_texts(texts, **settings)
    joined = documents.groupby("text_id", sort=False)["text"].agg("".join)
    assert ["".join(t.split()) for t in joined] == ["".join(t.split()) for t in texts["text"]]
    assert documents["n_words"].tolist() == tokenize(documents["text"]).lengths.tolist()
