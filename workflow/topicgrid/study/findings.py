"""Everything that is known of one chosen model, with the user's labels applied."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from topicgrid.core.storage import read_json
from topicgrid.design.matrices import as_levels
from topicgrid.study.coded_model import checked_fit
from topicgrid.study.documents import read_rows
from topicgrid.study.label_files import read_labels
from topicgrid.study.model_files import category_names, group_coding
from topicgrid.study.results import Results, model_key
from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.labels import Labels, incomplete_themes, place_labels, theme_topics
from topicgrid.topics.settings import ReadingSettings
from topicgrid.topics.specifications import judge
from topicgrid.topics.terms import automatic_labels, for_display, leading_words, top_words


def effect_curves(table: pd.DataFrame, effect: str, question: dict[str, Any]) -> pd.DataFrame:
    """One effect's rows of a table of curves. Numbers that are categories become text."""
    rows = table[table["effect"] == effect]
    return rows.assign(**{c: as_levels(rows[c]) for c in question["categories"]})


class Findings:
    """The tables of the fit that `results` names, by name: `findings["terms"]`.

    `checked` is the model that a coded sample has checked, if there is one.
    """

    def __init__(
        self,
        results: Results,
        labels: str = "",
        reading: ReadingSettings | Mapping[str, Any] | None = None,
        checked: str | None = None,
    ) -> None:
        self.results, self.key, self.label_file = results, model_key(results.fit_name), labels
        self.reading = ReadingSettings.check(reading)
        self._tables: dict[str, pd.DataFrame] = {}
        self.fit, self.vocabulary, self.preparation = (
            read_json(results.model[name]) for name in ("fit", "vocabulary", "preparation")
        )
        is_checked = checked and checked_fit(results, checked).fit_name == results.fit_name
        self.coding = read_json(results.coding["summary"]) if is_checked else None
        self.categories = category_names(self.fit["extra"])
        self.leading_words = leading_words(self["terms"])
        self.entries = read_labels(labels) if labels else Labels()
        self.placed, self.unplaced = place_labels(self.entries, self.key, self.leading_words)
        self.incomplete_themes = incomplete_themes(self.unplaced, self.key)
        self.themes = theme_topics(self.placed, self.incomplete_themes)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = pd.read_parquet(self.results.topics[name])
        return self._tables[name]

    def of_topic(self, name: str, topic: int) -> pd.DataFrame:
        """One topic's rows of a table."""
        return self[name][self[name]["topic"] == topic]

    @property
    def content(self) -> str | None:
        """The column whose groups have their own topics, if any."""
        is_split = self.fit.get("has_group_beta")
        return group_coding(self.fit["extra"])["column"] if is_split else None

    @cached_property
    def questions(self) -> dict[str, dict[str, Any]]:
        """By effect: its `formula`, the columns that it varies, and a `note` on its method."""
        kind, questions = (
            self.fit["extra"]["shares_from"],
            read_json(self.results.corpus["effects"]),
        )
        return {name: asked | {"note": asked["notes"][kind]} for name, asked in questions.items()}

    def curves(self, effect: str, table: pd.DataFrame) -> pd.DataFrame:
        """One effect's rows of a table of curves."""
        return effect_curves(table, effect, self.questions[effect])

    @cached_property
    def terms(self) -> pd.DataFrame:
        """The top words as they are shown."""
        language = self.preparation["main_language"] if self.reading.group_forms else None
        return for_display(self["terms"], self.reading.hide_words, language)

    @cached_property
    def language_terms(self) -> dict[str, pd.DataFrame]:
        """Likewise in each language, the main one first, if the topics span several."""
        groups, hidden = (
            self["language_terms"].groupby("language", sort=False),
            self.reading.hide_words,
        )
        main = self.preparation["main_language"]
        return {
            str(language): for_display(
                terms, hidden, str(language) if self.reading.group_forms else None
            )
            for language, terms in sorted(groups, key=lambda group: group[0] != main)
        }

    def _words(self) -> pd.Series:
        """By topic, for a table."""
        if not self.language_terms:
            return top_words(self.terms, "frex", self.reading.n_words)
        n = max(self.reading.n_words // len(self.language_terms), 3)
        parts = [
            f"{name}: " + top_words(t, "relevance", n) for name, t in self.language_terms.items()
        ]
        return pd.concat(parts).groupby(level=0).agg("; ".join)

    @cached_property
    def topics(self) -> pd.DataFrame:
        """By topic: `label`, `theme`, `hidden`, `words`, prevalence and robustness.

        A category that is absent counts as hidden.
        """
        table = self["prevalence"].merge(self["verdicts"]).set_index("topic")
        # In the first language that has words for it.
        automatic = pd.concat(map(automatic_labels, [*self.language_terms.values(), self.terms]))
        automatic = automatic.groupby(level=0).first().reindex(table.index, fill_value="")
        answers = table.pop("wordless")  # These are whole texts.
        if self.reading.show_texts:
            automatic = (("“" + answers + "”, ").fillna("") + automatic).str.rstrip(", ")
        own = pd.DataFrame(
            [
                (label.label or None, label.theme or None, label.hide)
                for label in self.placed.values()
            ],
            list(self.placed),
            ["label", "theme", "hidden"],
        ).reindex(table.index)
        return table.assign(
            label=own["label"].fillna(self.categories).fillna(automatic).astype("str"),
            theme=own["theme"].mask(own["hidden"].eq(True)).astype("str"),
            automatic=pd.Series(self.categories, table.index, "str")
            .fillna(automatic)
            .astype("str"),
            hidden=own["hidden"].eq(True) | table.get("is_absent", False),
            words=self._words(),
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
        return read_rows(self.results.corpus["documents"], ids)["text"]

    def judged_themes(self, name: str) -> pd.DataFrame:
        """`theme_contrasts` or `theme_trends`, with `is_finding` as for topics."""
        table = self[name]
        p_values = table["p_value"].astype(float).mask(table["is_language"].astype(bool))
        return table.assign(
            is_finding=p_values.groupby(table["effect"]).transform(are_discoveries).astype(bool)
        )

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Judged, for the topics that are not hidden."""
        table = judge(self["contrasts"], self["specifications"])
        return table[table["topic"].isin(self.labels.index)]

    @cached_property
    def trends(self) -> pd.DataFrame:
        """Likewise. The `estimate` is the difference between peak and trough."""
        table = judge(self["trends"], self["trend_specifications"])
        return table[table["topic"].isin(self.labels.index)]
