"""Which model encodes a study's texts, and where its files are."""

import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topicgrid.core.storage import digest_of
from topicgrid.embeddings.settings import (
    ENGLISH,
    LEAST_ENGLISH,
    MULTILINGUAL,
    REVISIONS,
    EmbeddingSettings,
    model_files,
    require_extra,
)
from topicgrid.errors import StudyError


class Source(NamedTuple):
    """`kind` is `hub`, `folder` or `file`. The revision is a commit, or else a SHA-256."""

    name: str
    revision: str
    kind: str

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Source":
        """From a stored record, which may say more."""
        return cls(*(record[field] for field in cls._fields))


def default_model(languages: np.ndarray) -> str:
    """For documents in these languages."""
    return ENGLISH if np.mean(languages == "en") >= LEAST_ENGLISH else MULTILINGUAL


def choose_source(settings: EmbeddingSettings, languages: np.ndarray) -> Source:
    if settings.file:
        return Source(settings.file, digest_of(settings.file), "file")
    name = settings.model or default_model(languages)
    others = f"{np.mean(languages != 'en'):.0%} of the documents are not English, and "
    require_extra(name, others * (name == MULTILINGUAL and not settings.model))
    if Path(name).is_dir():
        return Source(name, digest(model_files(name)), "folder")
    revision = settings.revision or REVISIONS.get(name)
    try:  # Its folder in the cache is named after the commit.
        file = hub_file(name, revision, "config.json")
    except StudyError:  # A model that is no transformer has only this.
        file = hub_file(name, revision, "modules.json")
    return Source(name, file.parent.name, "hub")


def digest(files: list[str]) -> str:
    """Of their contents."""
    return sha256("".join(map(digest_of, files)).encode()).hexdigest()


def hub_file(name: str, revision: str | None, file: str) -> Path:
    """Its place in Hugging Face's cache on this machine."""
    from huggingface_hub import hf_hub_download

    def fetch(offline: bool) -> str:
        return hf_hub_download(name, file, revision=revision, local_files_only=offline)

    return Path(cached_or_downloaded(name, fetch))


def cached_or_downloaded[T](name: str, load: Callable[[bool], T]) -> T:
    """`load` takes whether to stay offline. The network is tried only for what is missing."""
    for offline in True, False:
        try:
            return load(offline)
        except Exception as error:  # Each library has its own, and the advice is the same.
            cause = re.split(r"\n|\. ", str(error).strip())[0]
    raise StudyError(
        f"embeddings.model: {name} is no folder with a model, and could not be downloaded from "
        f"Hugging Face ({cause}). Check its name, and connect this machine to the internet once."
    )
