from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from topicgrid import corpus

WORDS = np.array([a + b + c for a in "bcdfghjklm" for b in "aeiou" for c in "npqrstvwxz"])


def table(texts, **columns):
    return pd.DataFrame({"text_id": [f"t{i}" for i in range(len(texts))], "text": texts, **columns})


def prose(seed, n):
    return " ".join(np.random.default_rng(seed).choice(WORDS, n))


def test_the_guides_example():
    texts = [
        "Poll results: 12 votes https://t.co/a",
        "Poll results: 31 votes https://t.co/b",
        "A new release of the app is out today",
        "Something else entirely here",
    ]
    found = corpus.find_duplicate_texts(table(texts), method="exact")
    assert found["group"].fillna(0).tolist() == [1, 1, 0, 0]
    assert found["similarity"].fillna(0).tolist() == [1, 1, 0, 0]
    assert found["group_size"].tolist() == [2, 2, 1, 1]
    assert found["keep"].tolist() == [True, False, True, True]


def test_texts_without_letters_are_not_copies():
    assert corpus.find_duplicate_texts(table(["12", "13", "", "!", "12"]))["keep"].all()


@pytest.mark.parametrize("threshold", [0.5, 0.8, 0.9])
def test_near_search_against_brute_force(threshold):
    rng = np.random.default_rng(2)
    families = []
    for _ in range(300):
        base = rng.choice(WORDS, rng.integers(20, 200))
        rates = rng.uniform(0, 0.2 * (1 - threshold), 4)
        edited = [
            np.where(rng.random(len(base)) < r, rng.choice(WORDS, len(base)), base) for r in rates
        ]
        families += [" ".join(words) for words in edited]
    texts = rng.permutation(families).tolist()
    sets = [set(zip(*(text.split()[i:] for i in range(5)))) for text in texts]

    def jaccard(i, j):
        return 0 if sets[i].isdisjoint(sets[j]) else len(sets[i] & sets[j]) / len(sets[i] | sets[j])

    pairs = [pair for pair in combinations(range(len(texts)), 2) if jaccard(*pair) >= threshold]
    found = corpus.find_duplicate_texts(table(texts), threshold=threshold)
    group = found["group"].to_numpy(float, na_value=np.nan)
    assert len(pairs) > 500
    assert np.mean([group[i] == group[j] for i, j in pairs]) >= 0.99
    assert set(np.flatnonzero(~np.isnan(group))) <= {i for pair in pairs for i in pair}
    for i, row in found[~found["keep"]].iterrows():
        twin = int(row["duplicate_of"][1:])
        assert found["keep"][twin]
        assert row["similarity"] == pytest.approx(jaccard(i, twin))
        assert row["similarity"] >= threshold


def test_a_repeated_paragraph_is_a_copy_among_documents_and_keeps_its_row():
    texts = table([f"{prose(i, 30)}\n\nAll rights reserved by the author." for i in range(3)])
    settings = corpus.DocumentSettings(unit="paragraph")
    marked = corpus.build_documents(texts, settings).documents
    assert marked["duplicate_of"].fillna("").tolist() == ["", "", "", "t0_002", "", "t0_002"]
    ledger = corpus.Ledger()
    kept = corpus.build_documents(texts, settings, corpus.DuplicateSettings(drop=True), ledger)
    assert len(kept.documents) == len(kept.words) == 4
    assert ledger.dropped.values.tolist()[0] == ["t1_002", "duplicates", "copy of t0_002"]


def test_a_copy_that_is_cut_elsewhere_is_not_fitted_but_what_it_adds_is():
    body = prose(0, 2000)
    texts = table([body, f"{prose(1, 140)} {body}"])
    documents = corpus.build_documents(
        texts, corpus.DocumentSettings(unit="words", chunk_words=100)
    ).documents
    twins = documents.query("text_id == 't1'")["duplicate_of"].fillna("").tolist()
    assert twins == ["", *(f"t0_{i:03}" for i in range(1, 21))]


def test_people_who_give_the_same_short_answer_are_no_copies():
    texts = table(["Immigration", "immigration.", *["Buy one now and get one free"] * 2])
    twins = corpus.build_documents(texts).documents["duplicate_of"]
    assert twins.notna().tolist() == [False, False, False, True]


def test_a_training_text_is_never_the_copy_of_a_test_text():
    texts = table(["the economy is what matters most"] * 3, split=["test", "train", "train"])
    twins = corpus.build_documents(texts).documents["duplicate_of"].fillna("")
    assert twins.tolist() == ["t1_001", "", "t1_001"]
