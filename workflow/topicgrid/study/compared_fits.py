"""A study's fits, loaded one at a time to be compared with a chosen one."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

import pandas as pd

from topicgrid.core.columnar import read_arrays
from topicgrid.core.storage import read_json
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.topics.across_fits import FittedTopics
from topicgrid.topics.effects.question_set import QuestionSet, Sums
from topicgrid.topics.specifications import Estimator


def distinct_fits(fits: Iterable[Results], vocabulary: str) -> list[Results]:
    """Topics from embeddings are the same on every vocabulary, so they count only on this one."""
    return [
        fit
        for fit in fits
        if fit.fit_name["vocabulary"] == vocabulary or not ModelFiles(fit).model.needs().embeddings
    ]


def topics_of_starts(fits: Iterable[Results]) -> Iterator[FittedTopics]:
    """Every start of each fit, its best one first."""
    for results in fits:
        files, columns = ModelFiles(results), read_arrays(results.vocabulary["columns"])
        normalization = read_json(results.model["vocabulary"])["settings"]["normalize"]
        for start in [files.start, *files.other_starts]:
            name = results.fit_name | {"start": start}
            tokens = list(columns["token"])
            yield FittedTopics(name, files.beta(start), tokens, columns["count"], normalization)


def estimators(
    fits: list[Results], questions: QuestionSet
) -> Iterator[tuple[Mapping[str, Any], int, Estimator]]:
    """For `estimate_across`. Fits come by vocabulary, so the counts of each are read once."""
    counted = lru_cache(1)(lambda name, emptied: read_counted(fits[0].at(vocabulary=name), emptied))

    def compare(
        results: Results, sums: Sums, trends: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        files = ModelFiles(results)
        corpus = counted(results.fit_name["vocabulary"], files.has_emptied)
        return questions.compare(files.fit(), files.with_groups(corpus), sums, trends)

    for results in fits:
        yield results.fit_name, ModelFiles(results).start, partial(compare, results)
