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

    tables, ours, own_beta = [], {}, chosen.beta()
    for other in fits:
        methods = {chosen.normalization, other.normalization}
        if other.normalization not in ours:
            ours[other.normalization] = [words(chosen, b, methods) for b in (own_beta, noise)]
        own, null = ours[other.normalization]
        for start in [other.start, *other.other_starts]:
            # Neither the chosen fit tests it, nor its twin on a vocabulary that came out the same.
            if not np.array_equal(beta := other.beta(start), own_beta):
                matches = match_topics(own, words(other, beta, methods), null)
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
        key = pd.Series({**other.name, "start": other.start})
        tested = matches[(matches[key.index] == key).all(axis=1)]
        if tested.empty:
            continue
        if vocabulary is None or vocabulary.folder != other.vocabulary_folder:
            vocabulary = VocabularyFiles(other.vocabulary_folder / "counts.parquet")
        found = tested[tested["status"].isin(FOUND)]
        estimates = own[CONTRAST]
        if len(found):
            parts = dict(zip(found["topic"], found["parts"]))
            contrasts = questions.contrasts(other.fit(), vocabulary, parts)
            estimates = estimates.merge(contrasts, "left", CONTRAST)
        tables.append(estimates.assign(**other.name, is_chosen=False))
    return pd.concat(tables, ignore_index=True)
