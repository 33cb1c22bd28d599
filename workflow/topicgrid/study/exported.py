"""A chosen model's tables as they are exported."""

from collections.abc import Iterable, Iterator

import pandas as pd

from topicgrid.exports.names import with_main_topic, with_names
from topicgrid.study.documents import with_theta
from topicgrid.study.findings import Findings
from topicgrid.topics.categories import with_main_category


def exported_tables(findings: Findings) -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
    """Each one's name and its successive parts."""
    results, topics = findings.results, findings.topics
    theta = with_main_category(pd.read_parquet(results.model["theta"]), findings.categories)
    yield "documents", with_theta(results.corpus["documents"], with_main_topic(theta, topics))
    yield "topics", [topics[["label", "theme", "hidden", "words"]].reset_index()]
    for name, path in results.exported.items():
        table = pd.read_parquet(path)
        yield (
            name,
            [with_main_topic(table, topics) if name == "shares" else with_names(table, topics)],
        )
