"""The user's files that a study reads."""

from pathlib import Path
from typing import NamedTuple

from topicgrid.corpus.readers.files import metadata_file, text_files
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.embeddings.settings import EmbeddingSettings
from topicgrid.errors import StudyError
from topicgrid.study.config import Study


class UserFiles(NamedTuple):
    """`new` is by the names in `new_documents`. `labels` is empty until that file is written."""

    corpus: list[str]
    new: dict[str, list[str]]
    lists: list[str]  # and codebooks
    labels: list[str]
    vectors: list[str]  # or the encoder's
    new_vectors: dict[str, list[str]]

    @property
    def texts(self) -> list[str]:
        return [*(file for files in self.new.values() for file in files), *self.corpus]

    def for_new(self, name: str) -> list[str]:
        """All that these new documents need."""
        return [*self.new[name], *self.new_vectors[name]]

    @property
    def all(self) -> list[str]:
        vectors = [*self.vectors, *(file for files in self.new_vectors.values() for file in files)]
        return [*self.texts, *self.lists, *self.labels, *vectors]


def user_files(study: Study) -> UserFiles:
    """Refuses a folder or glob of texts that takes in other files of the study."""
    lists = [file for vocabulary in study.vocabularies.values() for file in vocabulary.files]
    others = {study.results: "results", study.labels: "labels"} | dict.fromkeys(
        lists, "vocabularies"
    )
    embeddings = study.embeddings if study.needs_embeddings else EmbeddingSettings()
    if study.needs_embeddings:
        embeddings.check_available()
    others |= dict.fromkeys(filter(None, [embeddings.file, *embeddings.new.values()]), "embeddings")
    others |= dict.fromkeys(study.codebooks, "codebook")
    if study.coding:
        others[study.coding.folder] = "coding.folder"
    if study.validation.raters:
        others[study.validation.folder] = "validation.folder"

    folders = {"validation": study.validation.folder} | (
        {"coding": study.coding.folder} if study.coding else {}
    )
    for key, folder in folders.items():
        if Path(folder).resolve().is_relative_to(Path(study.results).resolve()):
            raise StudyError(
                f"{key}.folder: keys and answers would be deleted with {study.results}. Choose a "
                "folder in data."
            )

    def listed(key: str, settings: CorpusSettings) -> list[str]:
        root, files = text_files(settings)
        for other, other_key in others.items():
            if root and (taken := _taken_in(settings, root, files, Path(other), other_key)):
                raise StudyError(
                    f"{key}.path: it takes in {taken}, which belongs to `{other_key}`. Put the "
                    "texts in a folder of their own, such as data/texts."
                )
        return [file.as_posix() for file in (*files, metadata_file(settings)) if file]

    return UserFiles(
        listed("corpus", study.corpus),
        {name: listed(f"new_documents.{name}", new) for name, new in study.new_documents.items()},
        [*lists, *study.codebooks],
        [study.labels] if Path(study.labels).exists() else [],
        embeddings.files,
        {name: embeddings.files_for(name) for name in study.new_documents},
    )


def _taken_in(
    settings: CorpusSettings, root: Path, files: list[Path], other: Path, other_key: str
) -> Path | None:
    """The first of the files that is `other` or lies in it, or a folder that runs will fill."""
    # Texts may lie in a shared folder that also holds the results, if the path leads into it.
    if root.resolve() in other.resolve().parents:
        inner = (root / other.resolve().relative_to(root.resolve())).parts
        if found := next((file for file in files if file.parts[: len(inner)] == inner), None):
            return found
    is_inside = other.resolve().is_relative_to(Path(settings.path).expanduser().resolve())
    return (
        other
        if is_inside and other_key in ("results", "validation.folder", "coding.folder")
        else None
    )
