"""What the workflow must know of a report, besides its notebook."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from topicgrid.study.results import Results

FINDINGS = "Topics and findings"
BACKGROUND = "How the study got there"
VALIDATION = "Validation by people"


class Report(NamedTuple):
    """A row of the table of reports. It yields the rule `report_NAME` and a link in the index."""

    name: str  # of its notebook and its folder
    title: str  # without one, a model's page is listed by its name and why it was chosen
    summary: str  # what follows the title and a colon
    reads: Sequence[Any] = ()  # paths, or functions that list them from the wildcards
    section: str = FINDINGS  # of the index
    per_model: bool = False  # a page for each chosen model, told its `vocabulary`, `model` and `k`
    parameters: Mapping[str, Any] = {}  # further ones for the notebook
    also_reads: Sequence[str] = ()  # files that may be absent
    is_wanted: bool = True  # or else it is made only when asked for by its path
    threads: int | Callable[[Any], int] = 1

    @property
    def listing(self) -> dict[str, Any]:
        """The fields that the index needs."""
        names = "name", "title", "summary", "section", "per_model"
        return {name: getattr(self, name) for name in names}

    def page(self, results: Results) -> str:
        """With the wildcards of a fit, if there is one for each model."""
        named = results.at(report=self.name)
        return (named.model_report if self.per_model else named.report)["page"]
