"""Files of format version 1, which every later release must open. Never write them again."""

import json

import numpy as np
import pandas as pd
import pytest
from inaugural import ROOT

from topicgrid.models import load_fit
from topicgrid.study import apply_model
from topicgrid.study.label_files import read_labels
from topicgrid.topics.labels import place_labels
from topicgrid.topics.terms import leading_words
from topicgrid.vocabulary import Vocabulary

STORED = ROOT / "tests" / "fixtures" / "stored"
INFERRED = json.loads((STORED / "models" / "inferred.json").read_text())


@pytest.mark.parametrize("family", INFERRED["theta"])
def test_a_model_opens_and_infers_what_it_did(family):
    fit, tokens, ids, _ = load_fit(STORED / "models" / family)
    assert (fit.family, fit.beta.shape, fit.theta.shape) == (family, (3, len(tokens)), (60, 3))
    assert (tokens[0], ids[0]) == ("anchor", "t000_001")
    vocabulary = Vocabulary.load(STORED / "models" / family / "vocabulary.json")
    assert vocabulary.phrases["token"].tolist() == ["open_market"]
    new = apply_model(STORED / "models" / family, pd.DataFrame(INFERRED["texts"])).documents
    assert new.filter(like="topic_").to_numpy() == pytest.approx(
        np.array(INFERRED["theta"][family]), abs=0.005
    )


def test_labels_still_hold():
    words = leading_words(pd.read_parquet(STORED / "terms.parquet"))
    placed, unplaced = place_labels(read_labels(str(STORED / "labels.yaml")), "words/stm/k3", words)
    assert {topic: (label.label, label.theme) for topic, label in placed.items()} == {
        1: ("First", "A theme"),
        2: ("", "A theme"),
    }
    assert unplaced == []
