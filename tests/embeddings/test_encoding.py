"""Passages, shards, the user's own vectors, and the real encoders."""

import os

import numpy as np
import pandas as pd
import pytest

from topicgrid.embeddings import embed, settings
from topicgrid.embeddings.own_vectors import read_own_vectors
from topicgrid.embeddings.passages import cut_passages
from topicgrid.embeddings.shards import (
    encode_new,
    read_earlier,
    read_shard,
    text_keys,
    write_shards,
)
from topicgrid.embeddings.sources import choose_source
from topicgrid.embeddings.vectors import Passages, as_stored, read_passages, write_passages
from topicgrid.errors import StudyError

DOCUMENTS = pd.DataFrame({"document_id": ["1_001", "2_001"], "text_id": ["1", "2"]})
VECTORS = np.array([[0.6, 0.8], [-1, 0]])


def count_letters(texts):
    return [len(text) for text in texts]


@pytest.mark.parametrize("seed", range(10))
def test_passages_fit_and_lose_nothing(seed):
    rng = np.random.default_rng(seed)
    alphabets = "ab .\n", "病院。", "x"
    texts = ["".join(rng.choice(list(a), rng.integers(1, 900))) for a in alphabets]
    found = pd.DataFrame(cut_passages(texts, count_letters, 50))
    assert found.groupby(0)[1].agg("".join).tolist() == texts
    assert found[2].between(1, 50).all() and found[2].equals(found[1].str.len())


def test_a_passage_ends_at_a_sentence():
    passages = [
        p for _, p, _ in cut_passages(["The rent is far too high. " * 40], count_letters, 250)
    ]
    assert len(passages) == 5 and all(passage.endswith(". ") for passage in passages)


@pytest.mark.parametrize("n_shards", [1, 3, 9])
def test_shards_hold_every_text_once(tmp_path, n_shards):
    texts = pd.DataFrame({"text": ["a" * n for n in (1, 500, 2, 3, 90)]})
    write_shards(texts, n_shards, tmp_path / "t")
    shards = [read_shard(tmp_path / "t", n + 1) for n in range(n_shards)]
    found = {i: t for first, rows in shards for i, t in enumerate(rows["text"].to_pylist(), first)}
    assert found == texts["text"].to_dict()


def test_only_new_texts_are_encoded(tmp_path):
    asked, path = [], str(tmp_path / "v")

    def encode(texts):
        asked.append(texts)
        numbers, parts, sizes = zip(*cut_passages(texts, count_letters, 3))
        vectors = np.array([[ord(part[0]), 100.0] for part in parts])
        return Passages(np.array(numbers), np.array(sizes), as_stored(vectors))

    for texts, encoder in (["abcd", "e"], "x"), (["f", "abcd"], "x"), (["abcd"], "y"):
        keys = text_keys(texts, encoder)
        passages = encode_new(texts, keys, read_earlier(path), encode)
        write_passages(passages, path, keys[passages.texts])
        assert all(map(np.array_equal, read_passages([path]), encode(texts)))
    assert asked[::2] == [["abcd", "e"], ["f"], ["abcd"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text_id,x,y\n2,-2,0\n9,1,1\n1,3,4\n"),
        ("a.csv", "\ufeffDocument_ID;V1;V2\r\n1_001;0,3;0,4\r\n2_001;-1;0\r\n"),
        ("a.csv", "text_id;x;y\n1;0,3;0,4\n2;-1,5;0,0\n"),
        ("a.csv", ",resp,0,1\n0,1,6e-1,8e-1\n1,2,-1,0\n"),
        ("a.parquet", pd.DataFrame({"id": [2, 1], "text": "x", "vector": list(VECTORS[::-1])})),
        ("a.parquet", pd.DataFrame(VECTORS, pd.Index([1, 2], name="text_id"), ["a", "b"])),
    ],
)
def test_own_vectors_are_joined_by_id(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content.to_parquet())
    passages = read_own_vectors(str(path), DOCUMENTS, ["resp"])
    assert passages.texts.tolist() == [0, 1]
    np.testing.assert_allclose(passages.vectors, VECTORS, atol=1e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text_id,x,y\n1,3,4\n", "no vector for 1 of the 2 documents, such as the text_id '2'"),
        ("text_id,x,y\n1,3,4\n2,0,0\n", "'2' is all zeros"),
        ("text_id,x,y\n1,3,4\n2,nan,1\n", "'2' is all zeros, or holds something"),
        ("text_id,x,y,text\n1,3,4,a\n2,1,1,b\n", "and nothing else"),
        ("x,y\n3,4\n1,1\n", "needs a column `text_id`"),
    ],
)
def test_own_vectors_that_do_not_fit(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(StudyError, match=message):
        read_own_vectors(str(tmp_path / "a.csv"), DOCUMENTS)


def test_vectors_without_ids_go_only_with_numbered_texts(tmp_path):
    np.save(path := str(tmp_path / "a.npy"), VECTORS)
    np.testing.assert_allclose(read_own_vectors(path, DOCUMENTS[1:]).vectors, VECTORS[1:])
    with pytest.raises(StudyError, match="the corpus no `id`"):
        read_own_vectors(path, DOCUMENTS, ["resp"])
    with pytest.raises(StudyError, match="became several documents: '1'"):
        read_own_vectors(path, DOCUMENTS.assign(text_id="1"))


@pytest.mark.parametrize(
    ("languages", "message"),
    [
        (["en"], r"all-MiniLM.*\[embeddings\]"),
        (["en", "de"], r"50% .* not English.*\[transformers\]"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, languages, message):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    with pytest.raises(StudyError, match=message):
        choose_source(settings.EmbeddingSettings(), np.array(languages))


SENTENCES = ["The rent is too high.", "Housing costs too much.", "The bus is always late."]


def cosines(embeddings):
    vectors = embeddings.weights @ embeddings.passages.vectors.astype(float)
    return vectors @ vectors.T


@pytest.mark.slow
def test_the_default_encoder_reads_meaning_whatever_lies_beside_a_text():
    late_bus = "The rent is too high. " * 60 + "The bus is always late. " * 200
    together, alone = embed([*SENTENCES, late_bus], threads=2), embed(SENTENCES[1:2])
    similar = cosines(together)
    assert similar[0, 1] > 0.5 > 0.3 > similar[0, 2]
    assert similar[3, 2] > similar[3, 0]  # It was read to its end.
    assert np.array_equal(together.passages.vectors[1], alone.passages.vectors[0])


@pytest.mark.slow
def test_other_models_by_name_and_folder_agree_with_sentence_transformers(tmp_path):
    if not os.environ.get("CI"):
        pytest.importorskip("sentence_transformers")
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.models import StaticEmbedding

    model = SentenceTransformer(name := "sentence-transformers/all-MiniLM-L6-v2")
    model.save(str(tmp_path))
    theirs = model.encode(SENTENCES, normalize_embeddings=True)
    for source, least in (name, 0.999), (str(tmp_path), 0.999), (None, 0.97):
        assert ((embed(SENTENCES, source).passages.vectors * theirs).sum(axis=1) > least).all()
    static = StaticEmbedding(model.tokenizer, embedding_dim=8)
    SentenceTransformer(modules=[static]).save(str(tmp_path / "static"))
    assert embed(SENTENCES, str(tmp_path / "static")).shape == (3, 8)
    mixed = embed([*SENTENCES[::2], "Die Miete ist zu hoch."], languages=["en", "en", "de"])
    assert cosines(mixed)[0, 2] > 0.85
