"""The `embeddings` keys, and the encoders that are used when they say nothing."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from pydantic import model_validator

from topicgrid.core.settings import Settings, UserPath, setting
from topicgrid.errors import StudyError

ENGLISH = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2, for ONNX Runtime
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISIONS = {
    ENGLISH: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
# The default models were trained on passages no longer, and short ones mix fewer subjects.
PASSAGE_TOKENS = 128
# Language detection is unsure of short texts, so a few others are no reason to change encoders.
LEAST_ENGLISH = 0.95
SHORT_WORDS = 40  # In the average document. Below it, counted words say too little.
_MODULES = {
    "embeddings": ("onnxruntime", "tokenizers", "huggingface_hub"),
    "transformers": ("sentence_transformers",),
}


class EmbeddingSettings(Settings):
    """How texts become vectors, for the family `embedding`."""

    model: UserPath | None = setting(
        None,
        "A sentence-transformers model: its name on Hugging Face, or a folder. Default: a small "
        "English one, or a multilingual one if over 5% of the documents are not English.",
    )
    revision: str | None = setting(None, "A commit of that model. Default: as first downloaded.")
    file: UserPath | None = setting(None, "Your own vectors, in place of a model.")
    new: dict[str, UserPath] = setting(
        dict, "With `file`: the vectors of each of the `new_documents`, by their name."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.file and self.model:
            raise ValueError("give `model` or `file`, not both.")
        if self.new and not self.file:
            raise ValueError("`new` goes with `file`. A model encodes new documents itself.")
        if self.revision and not self.model:
            raise ValueError("`revision` needs a `model`.")
        return self

    @property
    def files(self) -> list[str]:
        """The user's own, from which the corpus's vectors come."""
        return [self.file] if self.file else model_files(self.model or "")

    def files_for(self, name: str) -> list[str]:
        """Likewise for these new documents."""
        if self.file and name not in self.new:
            raise StudyError(f"embeddings.new: give the file with the vectors of {name!r}.")
        return [self.new[name]] if self.file else self.files

    def check_available(self) -> None:
        """Before any job has run."""
        for file in filter(None, [self.file, *self.new.values()]):
            if not Path(file).is_file():
                raise StudyError(f"embeddings: there is no file {file}.")
        # Without a `model`, the corpus's languages will tell which of the two is needed.
        if not self.file and (self.model or not is_installed("transformers")):
            require_extra(self.model or ENGLISH)


def model_files(name: str) -> list[str]:
    """Those of a model that is a folder."""
    files = sorted(Path(name).rglob("*")) if name else []
    shown = (f for f in files if not any(p.startswith(".") for p in f.relative_to(name).parts))
    return [file.as_posix() for file in shown if file.is_file()]


def extra_for(model: str) -> str:
    """The one of topicgrid's optional parts that runs this model."""
    return "embeddings" if model == ENGLISH else "transformers"


def is_installed(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def installation(extra: str) -> str:
    """How to get it, as the end of a sentence."""
    command = f"""run `pip install -c constraints.txt -e ".[{extra}]"` in topicgrid's folder"""
    if extra == "embeddings" and sys.version_info >= (3, 15):
        return f"use Python 3.14, since ONNX Runtime has no build for later ones, and {command}"
    return command


def require_extra(model: str, reason: str = "") -> None:
    if not is_installed(extra := extra_for(model)):
        raise StudyError(
            f"embeddings: {reason}{model} needs topicgrid's extra `{extra}`. To install it, "
            f"{installation(extra)}."
        )
