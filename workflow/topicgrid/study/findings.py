"""Everything that is known of one chosen model, with the user's labels applied."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.storage import read_json
from topicgrid.study.documents import read_rows
from topicgrid.study.label_files import read_labels
from topicgrid.topics.labels import Labels, place_labels
from topicgrid.topics.robustness import sign_agreement
from topicgrid.topics.settings import ReadingSettings
from topicgrid.topics.terms import for_display, leading_words, top_words


class Findings:
    """The tables of `results/topics/V/M/kK/`, by name: `findings["terms"]`."""

    def __init__(
        self,
        results: str | Path,
        key: str,
        labels: str = "",
        reading: ReadingSettings | None = None,
    ) -> None:
        self.results, self.key, self.label_file = Path(results), key, labels
        self.reading = reading or ReadingSettings()
        self._tables: dict[str, pd.DataFrame] = {}
        self.fit = read_json(self.results / "models" / key / "fit.json")
        self.vocabulary = read_json(self.results / "models" / key / "vocabulary.json")
        self.preparation = read_json(self.results / "models" / key / "preparation.json")
        self.leading_words = leading_words(self["terms"])
        self.entries = read_labels(labels) if labels else Labels()
        self.placed, self.unplaced = place_labels(self.entries, key, self.leading_words)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = pd.read_parquet(
                self.results / "topics" / self.key / f"{name}.parquet"
            )
        return self._tables[name]

    def of_topic(self, name: str, topic: int) -> pd.DataFrame:
        """One topic's rows of a table."""
        return self[name][self[name]["topic"] == topic]

    @cached_property
    def questions(self) -> dict[str, dict[str, Any]]:
        """By effect: its `formula`, the columns that it varies, and a `note` on its method."""
        return read_json(self.results / "corpus" / "effects.json")

    def curves(self, effect: str, table: pd.DataFrame) -> pd.DataFrame:
        """One effect's rows of a table of curves. Numbers that are categories become text."""
        categories = dict.fromkeys(self.questions[effect]["categories"], "str")
        return table[table["effect"] == effect].astype(categories)

    @cached_property
    def terms(self) -> pd.DataFrame:
        """The top words as they are shown."""
        language = self.preparation["main_language"] if self.reading.group_forms else None
        return for_display(self["terms"], self.reading.hide_words, language)

    @cached_property
    def topics(self) -> pd.DataFrame:
        """By topic: `label`, `theme`, `hidden`, `words`, prevalence and robustness."""
        table = self["prevalence"].merge(self["verdicts"]).set_index("topic")
        automatic = (
            top_words(self.terms)
            .reindex(table.index, fill_value="")
            .str.replace(r"/[^,]*", "", regex=True)
        )
        own = pd.DataFrame(
            [
                (label.label or None, label.theme or None, label.hide)
                for label in self.placed.values()
            ],
            list(self.placed),
            ["label", "theme", "hidden"],
        ).reindex(table.index)
        return table.assign(
            label=own["label"].fillna(automatic).astype("str"),
            theme=own["theme"].astype("str"),
            hidden=own["hidden"].eq(True),
            words=top_words(self.terms, "frex", self.reading.n_words),
        )

    @cached_property
    def labels(self) -> pd.Series:
        """`3: name` for each topic that is not hidden."""
        shown = self.topics[~self.topics["hidden"]]
        return shown.index.astype("str") + ": " + shown["label"]

    @cached_property
    def texts(self) -> pd.Series:
        """The texts of the documents that are quoted, by id."""
        ids = self["documents"]["document_id"].unique()
        return read_rows(self.results / "corpus" / "documents.parquet", ids)["text"]

    @property
    def incomplete_themes(self) -> list[str]:
        """Those with a member that could not be placed. The rest would sum to something else."""
        own = (match.label for match in self.unplaced if match.model == self.key)
        return sorted({label.theme for label in own if label.theme and not label.hide})

    @property
    def themes(self) -> dict[str, list[int]]:
        """Each complete theme's topics, less the hidden ones."""
        shown = self.topics.loc[self.labels.index]
        shown = shown[~shown["theme"].isin(self.incomplete_themes)]
        return {theme: rows.index.tolist() for theme, rows in shown.groupby("theme")}

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """`sign_agreement`, clearest first. `is_finding` marks those that pass Benjamini and
        Hochberg's test at a false discovery rate of 5%, within each effect."""
        numbers = dict.fromkeys(["estimate", "low", "high", "p_value"], float)
        specifications = self["specifications"].astype(numbers | {"is_chosen": bool})
        table = sign_agreement(specifications).sort_values("p_value", kind="stable")
        by_effect = table.groupby("effect")["p_value"]
        passes = table["p_value"] <= 0.05 * by_effect.rank(method="max") / by_effect.transform(
            "count"
        )
        limit = table["p_value"].where(passes).groupby(table["effect"]).transform("max")
        table["is_finding"] = np.asarray(table["p_value"] <= limit, bool)
        return table[table["topic"].isin(self.labels.index)]
