"""The example corpus as the mintR guides prepare it, and the figures that they print."""

import json
from functools import cache
from pathlib import Path

import pandas as pd

from topicgrid import corpus, vocabulary

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures" / "inaugural"
PUBLISHED = json.loads((FIXTURES / "published.json").read_text())
R_FIT = json.loads((FIXTURES / "stm_k15.json").read_text())
GUIDE = {
    "stop_words": "tidytext",
    "cross_punctuation": True,
    "abbreviations": False,
    "digits": False,
}
PHRASES = {"rule": "npmi", "min_npmi": 0.5, "inner_stop_words": ["of"]}
VOCABULARIES = {
    "bigrams": {"ngrams": 2},
    "compounds": {"phrases": PHRASES, "max_document_share": 0.5},
}


@cache
def paragraphs():
    path = str(ROOT / "data" / "inaugural.csv")
    texts = corpus.read_texts(corpus.CorpusSettings(path=path, id=["Year", "President"]))
    return corpus.build_documents(texts, corpus.DocumentSettings(unit="paragraph", min_words=40))


@cache
def built(name):
    settings = GUIDE | VOCABULARIES[name] | {"min_documents": 5, "tf_idf_quantile": 0.25}
    documents, words, *_ = paragraphs()
    return vocabulary.build_vocabulary(documents, words, vocabulary.VocabularySettings(**settings))


def r_fit():
    """R's β and θ, in the order of the tokens and documents of `built("bigrams")`."""
    table = built("bigrams")
    beta = pd.read_parquet(FIXTURES / "stm_k15_beta.parquet").set_index("token")
    theta = pd.read_parquet(FIXTURES / "stm_k15_theta.parquet").set_index("document_id")
    return beta.loc[table.counts.tokens["token"]].to_numpy().T, theta.loc[table.document_ids].values
