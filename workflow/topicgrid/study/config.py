"""The configuration: the one source of keys, types, defaults and descriptions."""

import re
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, SerializeAsAny, field_validator, model_validator

from topicgrid.core.settings import OneOrMore, Settings, UserPath, setting
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.corpus.settings import (
    CleaningSettings,
    DocumentSettings,
    DuplicateSettings,
    LanguageSettings,
    SplitSettings,
)
from topicgrid.design.formula import Formula, formula_columns
from topicgrid.embeddings.settings import EmbeddingSettings
from topicgrid.errors import suggest
from topicgrid.models.family import Family, find_family
from topicgrid.selection.settings import SelectionSettings
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.settings import ReadingSettings
from topicgrid.validation.coding.settings import CodingSettings
from topicgrid.validation.intrusion.settings import ValidationSettings
from topicgrid.vocabulary.grid import expand_grid
from topicgrid.vocabulary.settings import PhraseSettings, VocabularySettings

# Names become folders and wildcards.
NAME = r"\w[\w.-]*"


class Chosen(Settings):
    """A model to read."""

    vocabulary: str | None = setting(None, "Default: the first listed.")
    model: str | None = setting(None, "Default: the first listed.")
    k: int | None = setting(None, "Default: picked from the frontier.", ge=2)


def _of_its_family(given: Any) -> Any:
    if not isinstance(given, dict):
        raise ValueError(f"expected keys and values under it, not {given!r}.")
    return find_family(given["family"]).model_validate(given)


_Model = Annotated[Family, BeforeValidator(_of_its_family), SerializeAsAny()]


def _default_vocabularies() -> dict[str, VocabularySettings]:
    return {
        "compounds": VocabularySettings(phrases=PhraseSettings()),
        "words": VocabularySettings(),
    }


class Study(Settings):
    """Only `corpus.path` is required. Paths are relative to the folder that Snakemake runs in."""

    results: str = setting(
        "results", "The folder for all output. Default for another file, NAME.yaml: `results/NAME`."
    )
    corpus: CorpusSettings = setting(..., "The texts.")
    cleaning: CleaningSettings = setting(CleaningSettings, "Links, handles, boilerplate.")
    languages: LanguageSettings = setting(LanguageSettings, "Detection, and which to keep.")
    split: SplitSettings = setting(SplitSettings, "A train/test split. Default: none.")
    duplicates: DuplicateSettings = setting(DuplicateSettings, "Copies.")
    documents: DocumentSettings = setting(DocumentSettings, "The unit of analysis.")
    vocabularies: dict[str, VocabularySettings] = setting(
        _default_vocabularies,
        "By name. A list of values gives a vocabulary for each. Default: `compounds` and `words`.",
    )
    embeddings: EmbeddingSettings = setting(EmbeddingSettings, "The encoder, or your own vectors.")
    covariates: Formula = setting("~ 1", "The default formula of STM fits and of effects.")
    models: dict[str, _Model] = setting(
        lambda: {"stm": {}}, "By name. Default: `stm`.", validate_default=True
    )
    selection: SelectionSettings = setting(SelectionSettings, "Scores.")
    chosen: OneOrMore[Chosen] = setting(
        list, "The models to read. Default: the first, and any with a codebook."
    )

    effects: dict[str, EffectSettings] = setting(
        dict, "By name. Default: one for each covariate, named after it."
    )
    reading: ReadingSettings = setting(ReadingSettings, "Words and documents in the reports.")
    labels: UserPath = setting(
        "config/labels.yaml",
        "Your names for topics, if any. Default for NAME.yaml: `config/labels/NAME.yaml`.",
    )
    validation: ValidationSettings = setting(ValidationSettings, "Intrusion tests.")
    coding: CodingSettings | None = setting(None, "A sample for people to code. Default: none.")
    new_documents: dict[str, CorpusSettings] = setting(
        dict, "Further texts to apply the chosen models to, by name, with the keys of `corpus`."
    )
    exports: OneOrMore[Literal["csv", "excel", "counts"]] = setting(
        lambda: ["csv", "excel"],
        "For the chosen models: their tables, and their counts for scipy, gensim, R and MALLET.",
    )

    @field_validator("models", mode="before")
    @classmethod
    def _family_from_name(cls, models: Any) -> Any:
        if not isinstance(models, dict):
            return models
        return {
            str(name): {"family": name, **(given or {})}
            if isinstance(given, dict | None)
            else given
            for name, given in models.items()
        }

    @field_validator("vocabularies", mode="before")
    @classmethod
    def _expand(cls, vocabularies: Any) -> Any:
        return expand_grid(vocabularies) if isinstance(vocabularies, dict) else vocabularies

    @field_validator("vocabularies", "models", "new_documents")
    @classmethod
    def _names_are_folders(cls, named: dict[str, Any]) -> dict[str, Any]:
        if not named:
            raise ValueError("list at least one, or leave the key out.")
        for name in named:
            if not re.fullmatch(NAME, name):
                raise ValueError(f"the name {name!r} may hold only letters, digits, _, - and dots.")
        if len({name.casefold() for name in named}) < len(named):
            raise ValueError("two names differ only by case, and would share a folder.")
        return named

    @model_validator(mode="after")
    def _resolve_results(self) -> Self:
        if not self.results.strip() or re.search("[{}]", self.results):
            raise ValueError("results: name a folder, without { or }.")
        if self.results != expanduser(self.results):
            # As typed, it names the study on every machine, and in the forms that went out.
            self.validation.study = self.validation.study or Path(self.results).as_posix()
            self.results = expanduser(self.results)
        return self

    @model_validator(mode="after")
    def _resolve(self) -> Self:
        for model in self.models.values():
            model.adopt_covariates(self.covariates)
        if "effects" not in self.model_fields_set:
            self.effects = {c: EffectSettings(vary=[c]) for c in formula_columns(self.covariates)}
        for name, effect in self.effects.items():
            effect.formula = effect.formula or self.covariates
            columns = formula_columns(effect.formula)
            if not columns:
                raise ValueError(f"effects.{name}: give a `formula`, or set `covariates`.")
            named = [column for column in columns if column.casefold() == name.casefold()]
            if not (effect.vary or named) and len(columns) > 1:
                raise ValueError(f"effects.{name}: say which of {columns} to `vary`.")
            effect.vary = effect.vary or named or columns
        if "excel" in self.exports and "csv" not in self.exports:
            self.exports.append("csv")  # It holds whatever is too large for a sheet.
        if self.reading.by is None:
            self.reading.by = [*dict.fromkeys(c for e in self.effects.values() for c in e.vary)]
        if self.reading.one_per_author and not self.corpus.author:
            raise ValueError("reading.one_per_author needs `corpus.author`.")
        for new in self.new_documents.values():
            for key in {"text", "date_order", "decimal"} - new.model_fields_set:
                setattr(new, key, getattr(self.corpus, key))
        self._choose()
        for chosen in self.chosen:
            _one_of(chosen.vocabulary, self.vocabularies, "vocabulary")
            name = _one_of(chosen.model, self.models, "model")
            ks = self.models[name].k
            for key, effect in self.effects.items():
                if effect.match_r and not self.models[name].is_logistic_normal:
                    raise ValueError(f"effects.{key}.match_r: the chosen {name!r} is not an STM.")
            if chosen.k and ks and chosen.k not in ks:
                raise ValueError(f"chosen.k: {chosen.k} is not in models.{name}.k, {ks}.")
        return self

    def _choose(self) -> None:
        """Fill in `chosen`, and the model among them that coders check."""
        first, *others = self.models
        guided = [name for name, model in self.models.items() if model.needs().codebook]
        self.chosen = self.chosen or [Chosen(), *(Chosen(model=n) for n in others if n in guided)]
        if self.coding:
            read = [chosen.model or first for chosen in self.chosen]
            name = self.coding.model or next((n for n in [*read, *guided] if n in guided), read[0])
            if name not in self.models and self.coding.model:
                raise ValueError(
                    f"coding.model: there is no model {name!r}. {suggest(name, self.models)}"
                )
            self.chosen += [Chosen(model=name)] * (name not in read)
            self.coding.model = name
            if name in guided:
                self.coding.codebook = self.coding.codebook or self.models[name].needs().codebook

    @property
    def codebooks(self) -> list[str]:
        """The files of the models and of the coders."""
        paths = [model.needs().codebook for model in self.models.values()]
        return list(
            dict.fromkeys(filter(None, [*paths, self.coding.codebook if self.coding else None]))
        )

    @property
    def needs_embeddings(self) -> bool:
        """Whether any model does."""
        return any(model.needs().embeddings for model in self.models.values())

    @property
    def shown_columns(self) -> list[str]:
        """Those that the study analyses. Reports show the values of no other."""
        formulas = [self.covariates, *(effect.formula for effect in self.effects.values())]
        formulas += [f for model in self.models.values() for f in model.needs().formulas.values()]
        named = [column for formula in formulas for column in formula_columns(formula or "~ 1")]
        named += [*(self.reading.by or []), self.split.stratify or "", self.languages.column or ""]
        return sorted(set(filter(None, named)))


def _one_of(name: str | None, named: dict[str, Any], key: str) -> str:
    if name is not None and name not in named:
        raise ValueError(f"chosen.{key}: there is no {key} {name!r}. {suggest(name, named)}")
    return name or next(iter(named))
