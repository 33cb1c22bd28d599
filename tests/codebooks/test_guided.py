"""Both guided families on planted topics, of which the codebook names only some."""

import numpy as np
import pytest
from scipy import sparse

from topicgrid.codebooks import Guide
from topicgrid.embeddings.vectors import Embeddings, unit
from topicgrid.errors import StudyError
from topicgrid.models import Inputs, load_fit, save_fit
from topicgrid.models.family import as_model
from topicgrid.models.starts import fit_start
from topicgrid.topics.categories import keyword_table, suggest_keywords

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FAMILIES, K, WORDS, D = ["lda", "embedding"], 6, 12, 200
CENTRES = unit(np.random.default_rng(0).normal(size=(K + 1, D)))
NAMED = [4, K, 1, 2]  # The second category is in no document.


def planted(seed=1, n=600):
    """A topic's first two words are its keywords, and a third of its documents have neither."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(K, n, p=[0.3, 0.2, 0.05, 0.15, 0.2, 0.1])
    words = np.kron(np.eye(K), np.full(WORDS, 0.97 / WORDS)) + 0.03 / (K * WORDS)
    counts = sparse.csr_array(rng.multinomial(6, words[labels]))
    keywords = (np.arange(K * WORDS) // 2 == np.array(NAMED)[:, None] * WORDS // 2).T
    vectors = CENTRES[labels] + rng.normal(0, 0.08, (n, D)) + 0.1
    guide = Guide(sparse.csr_array(counts @ keywords), unit(CENTRES[NAMED] + 0.1).astype("f4"))
    return labels, Inputs(counts, embeddings=Embeddings.of_vectors(vectors), guide=guide)


def fit(family, inputs, k, threads=1):
    return fit_start(as_model({"family": family}), inputs, k, threads=threads)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_categories_keep_their_places_and_the_rest_is_caught(family, seed):
    labels, inputs = planted(seed)
    found = fit(family, inputs, 7)
    main = found.theta.argmax(axis=1)
    assert found.absent.tolist() == [1]
    for topic, label in [(0, 4), (2, 1), (3, 2)]:
        assert np.mean(main[labels == label] == topic) > 0.8
        assert np.mean(labels[main == topic] == label) > 0.8
        assert set(np.argsort(-found.beta[topic])[:8] // WORDS) == {label}
    assert {np.bincount(main[labels == label]).argmax() for label in (0, 3, 5)} == {4, 5, 6}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_stored_model_repeats_its_shares_on_any_threads(tmp_path, family):
    _, inputs = planted()
    found = fit(family, inputs, 4)
    np.testing.assert_array_equal(fit(family, inputs, 4, threads=2).theta, found.theta)
    save_fit(found, tmp_path, map(str, range(K * WORDS)), map(str, range(600)))
    some = inputs.select(lambda matrix: matrix[np.arange(50)])
    np.testing.assert_allclose(load_fit(tmp_path).fit.infer_from(some), found.theta[:50], atol=1e-4)
    assert np.allclose(found.infer(some.counts).sum(axis=1), 1)


def test_without_an_encoder_the_keywords_stand_for_the_descriptions():
    labels, inputs = planted()
    found = fit(
        "embedding",
        Inputs(inputs.counts, embeddings=inputs.embeddings, guide=Guide(inputs.guide.hits)),
        7,
    )
    assert found.absent.tolist() == [1]
    assert np.mean(found.theta[labels == 4].argmax(axis=1) == 0) > 0.9


@pytest.mark.parametrize("family", FAMILIES)
def test_a_codebook_that_finds_nothing_is_refused(family):
    _, inputs = planted()
    guide = Guide(inputs.guide.hits[:, [1, 1]], inputs.guide.vectors[[1, 1]])
    with pytest.raises(StudyError, match="codebook: "):
        fit(family, Inputs(inputs.counts, embeddings=inputs.embeddings, guide=guide), 5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_misplaced_keyword_is_shown_and_the_right_words_are_suggested(family):
    _, inputs = planted()
    columns = [[48, 49], [], [12, 13, 50], [24, 25]]  # 50 is a word of the first category.
    by_keyword = inputs.counts[:, np.concatenate(columns).astype(int)]
    hits = sparse.csr_array(by_keyword @ np.repeat(np.eye(4), list(map(len, columns)), axis=0))
    guide = Guide(hits, inputs.guide.vectors)
    theta = fit(family, Inputs(inputs.counts, embeddings=inputs.embeddings, guide=guide), 7).theta
    table = keyword_table([list(map(str, own)) for own in columns], by_keyword, theta)
    assert table.query("pulls")[["keyword", "topic", "other"]].values.tolist() == [["50", 3, 1]]
    suggested = suggest_keywords(inputs.counts, list(map(str, range(72))), hits, theta)
    own = set(suggested.query("topic == 4")["token"].astype(int))
    assert len(own) > 2 and own <= set(range(26, 36))
