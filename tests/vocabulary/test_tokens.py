import unicodedata

import pytest
from small_vocabularies import bags, build

from topicgrid.errors import StudyError
from topicgrid.vocabulary import extract_ngrams
from topicgrid.vocabulary.grid import expand_grid


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("The bank's work in 2020, x co2", {}, "bank work co2"),
        ("The bank's work", {"stop_words": "tidytext"}, "bank"),
        ("co2 covid19 2020 3.5", {"digits": True}, "co2 covid19"),
        ("EU uk tax", {"min_nchar": 3, "keep_words": ["UK"]}, "uk tax"),
        ("we pay the tax", {"keep_words": ["we"], "extra_stop_words": ["Tax"]}, "we pay"),
        ("we pay", {"stop_words": "none"}, "we pay"),
        ("tax tax tax pay pay bill", {"frequent_stop_words": 2}, "bill"),
        ("economies were running", {"normalize": "stem"}, "economi run"),
        ("economies were running mice", {"normalize": "lemma"}, "economy run mouse"),
        ("red hot pot", {"ngrams": 9}, "red hot pot red_hot hot_pot red_hot_pot"),
        ("red 12 pot of tea", {"ngrams": 3}, "red pot tea"),
        (
            "pot of tea and jam of",
            {"ngrams": 3, "inner_stop_words": "of"},
            "pot tea jam pot_of_tea",
        ),
        ("pot of the tea", {"ngrams": 4, "inner_stop_words": "all"}, "pot tea pot_of_the_tea"),
        ("and my wife", {"ngrams": 2, "edge_stop_words": "all"}, "wife my_wife"),
        ("peace. War", {"ngrams": 2, "cross_punctuation": True}, "peace war peace_war"),
        ("Title\n\nBody goes\nfar", {"ngrams": 2}, "title body goes far body_goes goes_far"),
    ],
)
def test_token_rules(text, settings, expected):
    assert set(bags(build([text], **settings))["t0"]) == set(expected.split())


def test_a_typed_compound_and_its_bigram_are_one_token():
    assert bags(build(["amino_acid, amino acid"], ngrams=2))["t0"]["amino_acid"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_stop_words_as_people_type_it(tmp_path, encoding):
    path = tmp_path / "stop.txt"
    path.write_text("# keep tax\nCafé \n\nhotel, Room’s\n", encoding=encoding, newline="\r\n")
    built = build(["the café hotel room tax"], stop_words=["auto", str(path)])
    assert bags(built) == {"t0": {"tax": 1}}
    assert set(built.tables["removed_words"]["token"]) == {"the", "café", "hotel", "room"}


def test_a_grid():
    grid = expand_grid(
        {
            "a": {
                "ngrams": [1, 2],
                "keep_words": ["we", "us"],
                "phrases": {"min_npmi": [0.4, 0.6]},
            },
            "b": {"stop_words": [["auto"], ["lists/mine.txt"]]},
            "c": None,
        }
    )
    assert list(grid) == [
        *(f"a_ngrams-{n}_min_npmi-{x}" for n in (1, 2) for x in (0.4, 0.6)),
        *("b_stop_words-auto", "b_stop_words-mine", "c"),
    ]
    expected = {"ngrams": 2, "keep_words": ["we", "us"], "phrases": {"min_npmi": 0.4}}
    assert grid["a_ngrams-2_min_npmi-0.4"] == expected
    with pytest.raises(StudyError, match="more than 256"):
        expand_grid({"a": {"ngrams": [*range(99)], "min_count": [*range(99)]}})


def test_no_sign_that_the_word_breaker_leaves_inside_a_word_makes_it_vanish():
    signs = [chr(c) for c in range(0x10000) if unicodedata.category(chr(c))[0] in "PS"]
    signs += [chr(c) for c in range(0x10000) if unicodedata.category(chr(c)) == "Cf"]
    for left, right in (("rents", "Wages"), ("שלום", "עולם")):
        counts = extract_ngrams([left + sign + right for sign in signs], stop_words="none")
        for text, rows in counts.to_frame(signs).groupby("document_id"):
            assert left in "".join(rows["token"]) and right.lower() in "".join(rows["token"]), text
        assert (counts.lengths > 0).all()


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [("hr", "u kućama", "kuća"), ("sr", "са kućama", "kuća"), ("nn", "ikkje gutane", "gut")],
)
def test_further_languages_have_stop_words_and_lemmas(language, text, lemmas):
    assert extract_ngrams([text], language, normalize="lemma").tokens["token"].tolist() == [lemmas]
