"""The one map of a study's result files. Rules, scripts, loaders and notebooks all ask it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from topicgrid.errors import StudyError, suggest

FIT = "{vocabulary}/{model}/k{k}"
# From a mapping with `vocabulary`, `model` and `k`: a fit's name in paths and label files.
model_key = FIT.format_map
_STORED_FIT = {"beta": "beta.parquet", "theta": "theta.parquet", "fit": "fit.json"}
_EXPORTED = (
    "terms prevalence shares effects contrasts coefficients trends observed wording robustness "
    "verdicts theme_effects theme_contrasts theme_trends"
)


def first_of(model: str, chosen: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The wildcards of the first of this model's fits among the chosen ones."""
    fit = next(fit for fit in chosen if fit["model"] == model)
    return {name: fit[name] for name in ("vocabulary", "model", "k")}


class _Wildcards(dict[str, Any]):
    def __missing__(self, name: str) -> str:
        return f"{{{name}}}"


class Folder:
    """`folder["terms"]` is the path of a file, and `f"{folder}"` its own."""

    def __init__(self, path: str, names: dict[str, str], wildcards: _Wildcards) -> None:
        self._path, self._names, self._wildcards = path, names, wildcards

    def __str__(self) -> str:
        return self._path

    __fspath__ = __str__

    def __getitem__(self, name: str) -> str:
        if name not in self._names:
            raise StudyError(f"{self} has no file {name!r}. {suggest(name, self._names)}")
        return f"{self._path}/{self._names[name].format_map(self._wildcards)}"

    def files(self, names: str = "") -> dict[str, str]:
        """The paths of these files, separated by spaces, or of all."""
        return {name: self[name] for name in names.split() or self._names}


class Results:
    """The folders under `root`. A wildcard that is not given stays in its braces, for a rule."""

    def __init__(self, root: str | Path, **wildcards: Any) -> None:
        self.root, self.wildcards = Path(root).as_posix(), _Wildcards(wildcards)
        at = self._folder  # A folder's path, its Parquet tables, and its other files by name.

        self.top = at("", provenance="provenance.json")
        self.logs = at("logs", removed="removed.log")
        self.runs = at("runs", run="{run}.json")
        self.set_aside = at("set_aside")
        self.corpus = at(
            "corpus",
            "texts texts_dropped texts_flow decisions",
            "documents words duplicates members dropped flow heldout",
            texts_preparation="texts_preparation.json",
            preparation="preparation.json",
            default_k="default_k.json",
            effects="effects.json",
            totals="totals.json",
        )
        self.embeddings = at(
            "embeddings",
            "texts rows",
            encoder="encoder.json",
            shard="shard_{shard}.json",
            vectors="vectors_{shard}.parquet",
        )
        self.vocabulary = at(
            "vocabularies/{vocabulary}",
            "counts unfiltered rows all_rows columns tokens dropped collocations",
            "diagnostics diagnostics_by_ngram removed_words tf_idf_curve",
            vocabulary="vocabulary.json",
            phrases="phrases.txt",
        )
        self.grid = at(  # What every K of a model shares.
            "models/{vocabulary}/{model}",
            "anchors heldout_anchors keywords",
            codebook="codebook.json",
            matrix="{covariates}.parquet",
            state="{covariates}.json",
        )
        self.model = at(
            f"models/{FIT}",
            **_STORED_FIT,
            vocabulary="vocabulary.json",
            preparation="preparation.json",
        )
        self.by_group = at(f"models/{FIT}", "group_beta")
        self.heldout_by_group = at(f"models/{FIT}/heldout", "group_beta")
        self.starts = at(f"models/{FIT}/starts", beta="beta_{start}.parquet")
        self.heldout_fit = at(f"models/{FIT}/heldout", **_STORED_FIT)
        self.scores = at("selection/by_vocabulary/{vocabulary}", "models topics flows")
        self.selection = at(
            "selection", "models topics flows", chosen="chosen.json", further_k="further_k.json"
        )
        self.topics = at(
            f"topics/{FIT}",
            "terms prevalence documents correlations wording language_terms word_mass phrases",
            "keywords suggestions versions",
            "shares effects contrasts coefficients trends observed",
            "theme_effects theme_contrasts theme_trends theme_observed",
            "shuffled_beta sampled_beta cohesion",
            "robustness verdicts specifications trend_specifications",
            labels_draft="labels_draft.yaml",
        )
        self.new_documents = at(f"topics/{FIT}/new/{{name}}", "theta dropped", csv="theta.csv")
        self.validation = at("validation", "answers scores topics raters")
        self.forms = at(f"validation/{FIT}/forms", form="{rater}.html")
        self.coding = at(
            "coding",
            "sample codes folds",
            "predictions outcomes prevalence effects contrasts trends",
            "accuracy confusion agreement plan",
            categories="categories.json",
            summary="summary.json",
        )
        self.coding_forms = at("coding/forms", form="{coder}.html", sheet="{coder}.xlsx")
        self.csv = at(
            f"exports/{FIT}",
            **{n: f"{n}.csv" for n in f"documents topics {_EXPORTED} models".split()},
        )
        self.excel = at(f"exports/{FIT}", workbook="tables.xlsx")
        self.exported_counts = at(
            "exports/{vocabulary}",
            scipy="counts.npz",
            gensim="corpus.mm",
            ldac="corpus.ldac",
            mallet="mallet.txt",
            vocabulary="vocabulary.txt",
            metadata="metadata.csv",
        )
        self.reports = at("reports", index="index.html")
        self.report = at("reports/{report}", page="index.html")
        self.explorer = at(f"reports/topics/{FIT}", page="explore.html")
        self.model_report = at(f"reports/{{report}}/{FIT}", page="index.html")

    def __str__(self) -> str:
        return self.root

    def _folder(self, path: str, *tables: str, **files: str) -> Folder:
        names = {name: f"{name}.parquet" for name in " ".join(tables).split()} | files
        inner = path.format_map(self.wildcards)
        return Folder(f"{self.root}/{inner}" if inner else self.root, names, self.wildcards)

    def at(self, **wildcards: Any) -> Self:
        """The same map with more wildcards filled in."""
        return type(self)(self.root, **self.wildcards | wildcards)

    @property
    def fit_name(self) -> dict[str, Any]:
        """The columns that name its fit in tables."""
        names = self.wildcards
        return {"vocabulary": names["vocabulary"], "model": names["model"], "k": int(names["k"])}

    @property
    def exported(self) -> dict[str, str]:
        """The tables that go into a spreadsheet as they are."""
        return self.topics.files(_EXPORTED) | self.selection.files("models")

    @property
    def top_folders(self) -> list[str]:
        """The names of those that runs make in `root`."""
        paths = (str(folder) for folder in vars(self).values() if isinstance(folder, Folder))
        inner = (path.removeprefix(self.root) for path in paths)
        return list(dict.fromkeys(path.split("/")[1] for path in inner if path))

    def fits_among(self, paths: Iterable[str]) -> list[Self]:
        """The map of each fit whose record is among these paths, in their order."""
        blank = type(self)(self.root)
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(blank.model["fit"]))
        found = (re.fullmatch(pattern, path) for path in paths)
        return [blank.at(**match.groupdict()) for match in found if match]
