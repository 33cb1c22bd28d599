import numpy as np
import pandas as pd
import pytest
from inaugural import PUBLISHED, R_FIT, built, paragraphs, r_fit
from planted import plant
from small_vocabularies import build

from topicgrid import topics
from topicgrid.corpus import tokenize
from topicgrid.design.matrices import build_design
from topicgrid.models import fit_stm
from topicgrid.topics.terms import automatic_labels, for_display


def words_by_topic(beta, measure, n):
    counts = built("bigrams").counts
    terms = topics.topic_terms(beta, counts.tokens["token"], counts.corpus_count, n, [measure])
    return terms.groupby("topic")["token"].agg(list).tolist()


def fitted_documents():
    return paragraphs().documents.iloc[built("bigrams").rows["document"]]


@pytest.mark.parametrize(("measure", "fewest"), [("prob", 15), ("score", 15), ("frex", 14)])
def test_top_words_equal_rs(measure, fewest):
    ours = words_by_topic(r_fit()[0], measure, 7)
    assert sum(a == b for a, b in zip(ours, R_FIT["terms"][measure])) >= fewest


def test_lift_is_probability_over_corpus_share():
    terms = topics.topic_terms(np.array([[0.5, 0.3, 0.2]]), list("abc"), np.array([8, 1, 1]), 3)
    lift = terms.query("measure == 'lift'")
    assert dict(zip(lift["token"], lift["value"])) == pytest.approx({"b": 3, "c": 2, "a": 0.625})


def test_our_fit_gives_the_published_frex_words():
    design = build_design("~ s(Year)", fitted_documents()).matrix
    fit = fit_stm(built("bigrams").counts.matrix, 15, design, match_r=True)
    pairs = zip(words_by_topic(fit.beta, "frex", 5), PUBLISHED["stm"]["frex_labels"])
    found = sum(len(set(ours) & set(theirs)) for ours, theirs in pairs)
    assert found >= 65


def test_published_top_documents_and_word_mass():
    beta, theta = r_fit()
    top = topics.topic_documents(theta, fitted_documents(), 2).query("topic == 1").round(2)
    assert (
        top[["document_id", "theta"]].values.tolist()
        == PUBLISHED["stm"]["top_documents_of_topic_1"]
    )
    published = PUBLISHED["stm"]["word_mass"]
    tokens = built("bigrams").counts.tokens["token"].tolist()
    mass = topics.topic_word_mass(beta, tokens, published["pattern"]).head(4)
    assert mass[["topic", "mass"]].to_numpy() == pytest.approx(
        np.array(published["highest"]), abs=1e-4
    )


def test_top_documents_skip_copies_and_repeated_authors():
    share = np.array([0.9, 0.9, 0.8, 0.7, 0.6, 0.1])
    theta = np.column_stack([share, 1 - share])
    documents = pd.DataFrame(
        {
            "document_id": list("abcdef"),
            "duplicate_of": [None, "a", None, None, None, None],
            "author": ["x", "y", "x", None, None, "z"],
        }
    )

    def first_topic(n, **options):
        table = topics.topic_documents(theta, documents, n, **options)
        return "".join(table.query("topic == 1")["document_id"])

    assert first_topic(3) == "acd"
    assert first_topic(9, one_per="author") == "adef"
    assert first_topic(1, groups=pd.Series(list("ggghhh"))) == "ad"
    samples = {first_topic(2, seed=seed) for seed in range(30)}
    assert set("".join(samples)) == set("acde")
    assert first_topic(2, seed=3) == first_topic(2, seed=3)


def test_forms_are_grouped_and_words_hidden_for_display():
    tokens = ["nation", "general", "nations", "generous", "civil_war", "city", "cities"]
    terms = topics.topic_terms(np.linspace(1, 0.1, 7)[None], tokens, np.ones(7), measures=["prob"])
    shown = for_display(terms, ["Civil War"], "en")["token"].tolist()
    assert shown == ["nation/nations", "general", "generous", "city/cities"]


def test_group_words_against_dense_responsibilities():
    truth = plant(3, 60, 30)
    groups, tokens = pd.Series(truth.design[:, 1]), [*map(str, range(30))]
    table = topics.group_terms(truth.beta, truth.theta, truth.counts, tokens, groups)
    joint = truth.theta[:, :, None] * truth.beta
    expected = (truth.counts.toarray()[:, None] * joint / joint.sum(axis=1, keepdims=True))[
        groups == 1
    ].sum(0)
    rows = table.query("group == 1 and measure == 'prob' and topic == 2")
    assert rows["token"].astype(int).tolist() == np.argsort(-expected[1])[:10].tolist()
    assert rows["count"].tolist() == pytest.approx(np.sort(expected[1])[::-1][:10])


def test_phrases_found_after_fitting_keep_their_stop_words_and_endings():
    texts = ["Peer to peer networks; lending"] * 4 + ["Cups of tea, biscuits"] * 4
    result = build(texts, normalize="stem")
    fit = fit_stm(result.counts.matrix, 2)
    found = topics.topic_phrases(
        fit.beta, fit.theta, tokenize(texts), np.array(["en"] * 8), result.vocabulary
    )
    assert dict(zip(found["phrase"], found["topic"] - 1)) == {
        "peer to peer networks": fit.theta[0].argmax(),
        "cups of tea": fit.theta[-1].argmax(),
    }


def test_a_label_has_frequent_and_distinctive_words_and_a_phrase_before_its_parts():
    tokens = ["said", "snp", "labour", "labour_party", "tories", "@rare", "@rarer", "tax"]
    counts = np.array([[300, 200, 150, 120, 100, 3, 2, 10], [330, 5, 5, 2, 4, 0, 0, 500]])
    beta = counts / counts.sum(axis=1, keepdims=True)
    labels = automatic_labels(topics.topic_terms(beta, tokens, counts.sum(axis=0)))
    assert labels[1] == "snp, labour party, tories"
