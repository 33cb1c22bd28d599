"""One chosen model against every other fit of the study."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.storage import read_json
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.questions import Questions
from topicgrid.study.vocabulary_files import VocabularyFiles
from topicgrid.tables import stack
from topicgrid.topics.robustness import CONTRAST, FOUND, Topics, in_single_words, match_topics
from topicgrid.vocabulary.stems import reduce_words


def match_across(chosen: ModelFiles, fits: Sequence[ModelFiles], noise: np.ndarray) -> pd.DataFrame:
    """`match_topics` in each start of each fit. `noise` is β fitted to shuffled words."""
    language = read_json(chosen.folder / "preparation.json")["main_language"]

    def words(files: ModelFiles, beta: np.ndarray, methods: set[str]) -> Topics:
        reduce: Any = list
        # Bring a vocabulary to the other's level: lemmas are stemmed too, but nothing twice.
        for method in ("stem", "lemma"):
            if method in methods:
                if files.normalization != method:
                    reduce = partial(reduce_words, method=method, language=language)
                break
        return in_single_words(beta, files.tokens, files.topic_weights(beta), reduce)

    tables, ours = [], {}
    for other in fits:
        methods = {chosen.normalization, other.normalization}
        if other.normalization not in ours:
            ours[other.normalization] = [words(chosen, b, methods) for b in (chosen.beta(), noise)]
        own, null = ours[other.normalization]
        for start in [other.start, *other.other_starts]:
            if other.name != chosen.name or start != chosen.start:
                matches = match_topics(own, words(other, other.beta(start), methods), null)
                tables.append(matches.assign(**other.name, start=start))
    columns = "topic vocabulary model k start matched_topic similarity chance status parts"
    return stack(tables, columns)[columns.split()]


def estimate_across(
    own: pd.DataFrame,
    chosen: ModelFiles,
    fits: Sequence[ModelFiles],
    matches: pd.DataFrame,
    questions: Questions,
) -> pd.DataFrame:
    """The chosen model's contrasts `own`, and the same for its topics' matches in the best start
    of each other fit. Where a topic is not found, the estimate is missing."""
    tables = [own.assign(**chosen.name, is_chosen=True)]
    vocabulary = None
    for other in fits if len(own) else []:
        if other.name == chosen.name:
            continue
        if vocabulary is None or vocabulary.folder != other.vocabulary_folder:
            vocabulary = VocabularyFiles(other.vocabulary_folder / "counts.parquet")
        key = pd.Series({**other.name, "start": other.start})
        found = matches[(matches[key.index] == key).all(axis=1) & matches["status"].isin(FOUND)]
        estimates = own[CONTRAST]
        if len(found):
            parts = dict(zip(found["topic"], found["parts"]))
            contrasts = questions.contrasts(other.fit(), vocabulary, parts)
            estimates = estimates.merge(contrasts, "left", CONTRAST)
        tables.append(estimates.assign(**other.name, is_chosen=False))
    return pd.concat(tables, ignore_index=True)
