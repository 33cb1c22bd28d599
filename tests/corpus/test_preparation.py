import numpy as np
import pandas as pd
import pytest

from topicgrid import corpus
from topicgrid.corpus.overview import repeated_lines
from topicgrid.errors import StudyError
from topicgrid.vocabulary import extract_ngrams

GUIDE = [
    "The central bank raised its policy rate to curb inflation in the euro area.",
    "La banque centrale a relevé son taux directeur pour freiner l'inflation.",
    "Die Zentralbank hat den Leitzins erhöht, um die Inflation zu bremsen.",
]


def table(texts, **columns):
    return pd.DataFrame({"text_id": [f"t{i}" for i in range(len(texts))], "text": texts, **columns})


def tokens(texts, language="en", **settings):
    frame = extract_ngrams(texts, language, **settings).to_frame(range(len(texts)))
    return [set(frame.loc[frame["document_id"] == i, "token"]) for i in range(len(texts))]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        (
            "New speech on inflation https://t.co/x1 by @ecb.europa.eu #monetarypolicy",
            "New speech on inflation by ecb.europa.eu monetarypolicy",
        ),
        (
            "full employ- ment and short- and long-run effects of employment policy",
            "full employment and short- and long-run effects of employment policy",
        ),
        ("Employ-\nment, un- employ- ed, employment", "Employment, un- employ- ed, employment"),
        ("to-day is today; fact- or fiction, a factor", None),
        (
            "R&D &amp;amp; caf&eacute; &#8217;s &notanentity; 1 < 2",
            "R&D & café 's &notanentity; 1 < 2",
        ),
        ("Write to a.b@c.org, or see (www.x.org/a?b=1).", "Write to, or see ()."),
        ("and/or C# #1 pic.twitter.com/abc", "and/or C# #1"),
        ("I’m ﬁne<br />soft\u00ad\nware", "I'm fine\nsoftware"),
        ("见https://a.cn/b，谢谢", "见，谢谢"),
        ("<script>{{ x }}</script> $x$ =1+1", None),
    ],
)
def test_cleaning(raw, clean):
    assert corpus.clean_texts([raw]) == [clean or raw]


def test_tags_and_boilerplate_can_be_removed():
    settings = {
        "handles": "remove",
        "hashtags": "remove",
        "patterns": [r"^Page \d+$", r"\(Applause\)"],
    }
    cleaned = corpus.clean_texts(["@ann@host.social yes #été(Applause)\nPage 2\nno"], **settings)
    assert cleaned[0].split() == ["yes", "no"]
    with pytest.raises(StudyError, match="patterns: '\\(a' is not a regular expression"):
        corpus.clean_texts([], patterns="(a")


@pytest.mark.parametrize("method", ["detector", "stopwords"])
def test_the_guides_languages(method):
    languages = corpus.detect_language(GUIDE, method)
    assert languages.tolist() == ["en", "fr", "de"]
    assert tokens(GUIDE, languages)[1:] == [
        set("banque centrale relevé taux directeur freiner inflation".split()),
        set("zentralbank leitzins erhöht inflation bremsen".split()),
    ]
    assert tokens(GUIDE, stop_words="tidytext")[0] == set(
        "central bank raised policy rate curb inflation euro".split()
    )


def test_a_stop_word_of_one_language_is_a_word_in_another():
    assert tokens(["they die in the war", "die Stadt war alt"], ["en", "de"]) == [
        {"die", "war"},
        {"stadt", "alt"},
    ]
    assert tokens(["o'neill dell'anno l'homme"] * 2, ["it", "en"]) == [
        {"o'neill", "anno", "homme"},
        {"o'neill", "dell'anno", "l'homme"},
    ]


def test_short_texts_take_the_main_language_and_others_can_be_dropped():
    texts = table([GUIDE[1], GUIDE[1] + "\x07", "chômage", GUIDE[2], "https://t.co/x"])
    assert corpus.prepare_texts(texts).texts["language"].tolist() == ["fr", "fr", "fr", "de"]
    ledger = corpus.Ledger()
    corpus.prepare_texts(texts, languages=corpus.LanguageSettings(keep="fr"), ledger=ledger)
    assert ledger.dropped[["id", "stage"]].values.tolist() == [
        ["t4", "cleaning"],
        ["t3", "language"],
    ]
    assert ledger.flow[["rows_in", "kept", "dropped"]].values.tolist() == [[5, 4, 1], [4, 3, 1]]


def test_a_short_text_is_judged_among_the_corpuss_own_languages():
    spanish = "El banco central subió los tipos de interés para frenar la inflación en el país."
    texts = table([GUIDE[2]] * 3 + [spanish] * 2 + ["A palabras necias oídos sordos", "123"])
    assert corpus.prepare_texts(texts).texts["language"].tolist()[-2:] == ["es", "de"]


def test_a_column_overrides_detection():
    texts = table(GUIDE, language_user=["EN-gb", None, "nl"])
    prepared = corpus.prepare_texts(texts, languages=corpus.LanguageSettings(column="language"))
    assert prepared.texts["language"].tolist() == ["en", "fr", "nl"]


def test_text_cases():
    assert tokens(["été e\u0301te\u0301 हिन्दी", "I’m ﬁne because", "经济发展政策 水"]) == [
        {"été", "हिन्दी"},
        {"fine"},
        {"经济", "发展", "政策", "水"},
    ]
    assert tokens(["a test", "results differ", "peace. War", "well-fed cats"], ngrams=2) == [
        {"test"},
        {"results", "differ", "results_differ"},
        {"peace", "war"},
        {"fed", "cats", "fed_cats"},
    ]


def test_pages_are_counted_through_cleaning():
    text = "\fOne employ- \fment.\n\nTwo employment.\n\n\f\fThree."
    texts = corpus.prepare_texts(table(["Other.", text])).texts
    documents = corpus.build_documents(texts, corpus.DocumentSettings(unit="paragraph")).documents
    assert documents["page"].tolist() == [1, 2, 3, 5]
    assert documents["text"][1] == "One employment."


def test_a_split_is_seeded_stratified_and_keeps_pools_whole():
    rng = np.random.default_rng(0)
    texts = table(["word"] * 400, rating=rng.choice(5, 400), thread=rng.integers(40, size=400))

    def sides(seed=1, **options):
        split = corpus.SplitSettings(test_share=0.25, stratify="rating", seed=seed)
        return corpus.prepare_texts(texts, split=split, **options).texts["split"] == "test"

    assert sides().sum() == 100
    by_rating = sides().groupby(texts["rating"])
    assert (by_rating.sum() - by_rating.size() / 4).abs().max() <= 1
    assert sides().equals(sides())
    assert not sides().equals(sides(2))
    assert sides(pool_by=["thread"]).groupby(texts["thread"]).nunique().max() == 1


def test_a_document_in_two_languages_loses_the_stop_words_of_both():
    mixed = f"{GUIDE[2]} Das ist nicht gut, und wir sind es auch nicht. "
    mixed += f"{GUIDE[0]} It was a sign of that."
    chance = "The war made the man die, and his hat was in the bin with the dog."
    found = tokens([mixed, mixed, chance], ["de", "en", "en"])
    assert found[0] == found[1]
    assert found[0].isdisjoint({"die", "und", "the", "of", "its"})
    assert found[2] == {"war", "man", "die", "hat", "bin", "dog"}


def test_german_nouns_keep_their_lemmas():
    assert tokens(["Das Buch, die Befehle, er geht"], "de", normalize="lemma") == [
        {"buch", "befehl", "gehen"}
    ]


def test_repeated_lines_are_found():
    texts = pd.Series(
        [f"Next page\nNext page\nText {i}" for i in range(6)] + ["Next page", "b"], dtype="str"
    )
    assert repeated_lines(texts).values.tolist() == [["Next page", 0.75]]
