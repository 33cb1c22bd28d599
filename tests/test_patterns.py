import re

import numpy as np
import pytest

from topicgrid.core.patterns import delete_matches
from topicgrid.corpus import clean_texts
from topicgrid.errors import StudyError
from topicgrid.topics import topic_word_mass

ENDLESS = r"^(\w+\s?)+:"


def test_a_pattern_that_never_ends_is_refused_and_the_next_one_works():
    texts = [
        "Ann: yes",
        "We hold these truths to be self evident that all men are equal, it says: so",
    ]
    with pytest.raises(StudyError, match=r"cleaning.patterns: `\^\(\\w.* was stopped after 3 s"):
        clean_texts(texts, patterns=r"^(\w|.)+:$")
    assert clean_texts(texts, patterns=r"^[\w ]{1,40}:") == ["yes", texts[1]]


def test_a_pattern_on_which_pythons_own_matcher_never_ends():
    texts = ["Ann Lee: yes", "We hold these truths to be self evident that all men are equal"]
    assert clean_texts(texts, patterns=ENDLESS) == ["yes", texts[1]]


def test_so_is_a_pattern_of_words():
    with pytest.raises(StudyError, match=r"reading\.word_patterns"):
        topic_word_mass(np.ones((1, 1)), ["a" * 60], "(a|a)+b")


def test_deletions_are_those_of_pythons_own_matcher():
    rng = np.random.default_rng(0)
    texts = [
        "".join(rng.choice(list("ab\né"), n)) for n in [0, 70_000, *rng.integers(900, size=200)]
    ]
    assert delete_matches("^a+|é$", texts, "") == [re.sub("(?m)^a+|é$", "", t) for t in texts]
    assert delete_matches("a", [], "") == []
