import subprocess
import sys

import numpy as np
import pytest
from planted import match_topics, plant

from topicgrid.models import save_fit
from topicgrid.models.gensim_lda.fitting import fit_gensim_lda

Sparse2Corpus = pytest.importorskip("gensim.matutils").Sparse2Corpus
LdaModel = pytest.importorskip("gensim.models").LdaModel


@pytest.fixture(scope="module")
def fitted():
    counts = plant(k=4, n_documents=200, n_tokens=150, spread=2.5).counts
    counts = counts[:, counts.sum(axis=0) > 0]
    return counts, fit_gensim_lda(counts, 4)


def test_theta_and_bound_are_gensims_own(fitted):
    counts, fit = fitted
    documents = list(Sparse2Corpus(counts, documents_columns=False))
    model = LdaModel(
        num_topics=4,
        id2word=dict(enumerate(range(counts.shape[1]))),
        iterations=200,
        random_state=0,
        dtype=np.float64,
    )
    model.state.sstats = fit.beta * fit.concentration[:, None] - fit.eta
    model.sync_state()
    gamma, _ = model.inference(documents)
    assert np.abs(gamma / gamma.sum(axis=1, keepdims=True) - fit.theta).mean() < 0.001
    assert fit.objective == pytest.approx(model.bound(documents), rel=1e-4)


def test_recovers_topics_from_a_sorted_corpus_of_several_chunks():
    corpus = plant(k=3, n_documents=2400, n_tokens=90, length=30, spread=3)
    fit = fit_gensim_lda(corpus.counts[np.argsort(corpus.theta.argmax(axis=1))], 3)
    assert fit.converged and match_topics(corpus.beta, fit.beta)[1].min() > 0.98


def test_a_stored_model_is_applied_without_gensim(fitted, tmp_path):
    counts, fit = fitted
    save_fit(fit, tmp_path, map(str, range(counts.shape[1])), map(str, range(200)))
    script = (
        "import sys; from topicgrid.models import load_fit; fit = load_fit(sys.argv[1]).fit; "
        "fit.infer(fit.beta); assert 'gensim' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
