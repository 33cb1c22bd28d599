import random
import unicodedata

import numpy as np
import pytest
from icu4py.breakers import WordBreaker

from topicgrid.corpus import read_words, tokenize, write_words
from topicgrid.corpus.spelling import normalize_word, split_segment
from topicgrid.kernels.integers import number_keys


@pytest.mark.parametrize("seed", range(5))
def test_words_are_those_of_icu_on_the_whole_text(seed):
    rng = random.Random(seed)
    parts = [*"abÉ1.,'’-(\" \n\t\u00a0", "e\u0301", "ﬁ", " 经济发展 ", "हिन्दी", "🙂", "  ", "\r\n"]
    texts = ["".join(rng.choices(parts, k=rng.randrange(30))) for _ in range(200)]
    words = tokenize(texts)
    for i, text in enumerate(texts):
        segments = [p for s in WordBreaker(text, "en") for p in split_segment(s)]
        segments = [s for s in segments if any(c.isalnum() for c in s)]
        assert words[i] == [normalize_word(segment) for segment in segments]


def test_spellings_of_one_word_are_one_word():
    words = tokenize(["été", unicodedata.normalize("NFD", "ÉTÉ"), "é\u00adté\u202f!", "_été_"])
    assert words.lexicon == ["été"]


def test_words_survive_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr("topicgrid.corpus.words._WORDS_PER_ROW_GROUP", 3)
    words = tokenize(["One, two", "", "three one four. Two", "five"])
    write_words(words, list("abcd"), tmp_path / "words.parquet")
    again = read_words(tmp_path / "words.parquet")
    assert [again[i] for i in range(4)] == [["one", "two"], [], words[2], ["five"]]
    assert again.flags.tolist() == [1, 1, 1, 0, 0, 1, 1]


def test_keys_are_numbered_by_first_appearance_as_the_table_grows():
    keys = np.random.default_rng(0).integers(400_000, size=600_000)
    ids, first = number_keys(keys)
    assert np.array_equal(first, np.sort(np.unique(keys, return_index=True)[1]))
    assert np.array_equal(keys[first][ids], keys)
