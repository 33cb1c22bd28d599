"""Each rule's memory, time and threads, from the size of the corpus.

The figures are those of `python -m benchmarks.scale`, with at least a tenth more memory and three
times the time, since a cluster's nodes are often slower.
"""

from collections.abc import Iterable, Mapping
from math import ceil
from pathlib import Path
from typing import NamedTuple, Self

from topicgrid.corpus.readers.formats import ARCHIVES, PACKED
from topicgrid.study.config import Study
from topicgrid.study.user_files import UserFiles

# By rule, for each 100 MB of text: megabytes, minutes, and whether they grow with K (from 50).
_COSTS = {
    "read_texts": (950, 0.4, False),
    "build_documents": (850, 0.15, False),
    "build_vocabulary": (750, 0.2, False),
    "report_vocabularies": (350, 0.05, False),
    "gather_texts": (850, 0.1, False),
    "find_keywords": (750, 0.2, False),
    "fit_model": (750, 1.5, True),
    "widen_grid": (850, 0.1, True),
    "score_models": (850, 0.1, True),
    "fit_controls": (750, 0.3, True),
    "describe_topics": (850, 0.2, True),
    "check_robustness": (750, 0.1, True),
    "write_explorer": (500, 0.05, False),
    "correct_figures": (1100, 1.5, True),
    "infer_new_documents": (1100, 0.6, True),
}
_OTHER = (250, 0.1, True)
_BASE_MB, _BASE_MINUTES = 1000, 10
# Megabytes of text in a megabyte of file.
_PACKING = {".parquet": 3, ".xlsx": 3, ".xlsb": 3, ".ods": 3, ".docx": 2, ".odt": 2}
_PACKING |= dict.fromkeys((*ARCHIVES, ".rds", ".rda", ".rdata", ".zsav"), 5)
_READERS = ("read_texts", "infer_new_documents")
_READ_EVERY_FIT = ("widen_grid", "score_models", "check_robustness")
_PARSING_MINUTES = 0.1  # for a megabyte of PDF that is all text
_PROCESS_MB = 300
_MAX_THREADS = 8
# A shard takes the default encoder about two minutes on one core, and a large one an hour.
SHARD_WORDS, ENCODING_THREADS = 1_000_000, 4
_ENCODING_MB, _ENCODING_MINUTES = 4000, 120
_VECTORS_MB = 1500  # for each 100 MB of very short texts, whose vectors and θ outweigh them


class Size(NamedTuple):
    """Of some files: about how many megabytes of text they hold, and how many are PDF or Word."""

    megabytes: float
    slow_megabytes: float = 0

    @classmethod
    def of(cls, files: Iterable[str]) -> Self:
        sizes = [(p.stat().st_size / 1e6, p.suffix.lower()) for p in map(Path, files)]
        return cls(
            sum(size * _PACKING.get(suffix, 1) for size, suffix in sizes),
            sum(size for size, suffix in sizes if suffix in PACKED),
        )


def memory_mb(rule: str, size: Size, k: int, threads: int = 1, attempt: int = 1) -> int:
    """Doubles with each retry."""
    rate, _, grows = _COSTS.get(rule, _OTHER)
    factor = max(1, 0.5 + k / 100) if grows else 1
    has_processes = rule == "report_topics" or (rule in _READERS and size.slow_megabytes)
    processes = _PROCESS_MB * threads if has_processes and threads > 1 else 0
    return ceil(_BASE_MB + processes + rate * factor * size.megabytes / 100) * 2 ** (attempt - 1)


def runtime_minutes(rule: str, size: Size, k: int, fits: float = 1, attempt: int = 1) -> int:
    """On one thread, for a job that fits or reads `fits` models. Doubles with each retry."""
    _, rate, grows = _COSTS.get(rule, _OTHER)
    factor = max(1, k / 50) ** 2 if grows else 1
    parsing = _PARSING_MINUTES * size.slow_megabytes if rule in _READERS else 0
    minutes = _BASE_MINUTES + parsing + rate * factor * fits * size.megabytes / 100
    return ceil(minutes) * 2 ** (attempt - 1)


def fit_threads(size: Size, n_fits: int, cores: int) -> int:
    """Separate fits use cores better than threads do, until each needs gigabytes of memory."""
    if size.megabytes > 100:
        return _MAX_THREADS
    return 1 if size.megabytes < 2 else max(1, min(cores // n_fits, _MAX_THREADS))


def read_threads(size: Size) -> int:
    """Only PDF and Word files are worth reading side by side."""
    return min(1 + int(size.slow_megabytes / 2), _MAX_THREADS)


def report_threads(k: int) -> int:
    """A few pages take less time than waiting for more cores."""
    return min(ceil(k / 25), _MAX_THREADS)


class Budget:
    """These figures for the jobs of one study."""

    def __init__(self, study: Study, files: UserFiles, cores: int) -> None:
        self._models, self.size = study.models, Size.of(files.corpus)
        self._any_vectors = study.needs_embeddings
        self._new_sizes = {name: Size.of(new) for name, new in files.new.items()}
        self._largest = max(k for model in study.models.values() for k in model.k or [140])
        self._n_fits = len(study.vocabularies) * sum(len(m.k) or 5 for m in study.models.values())
        self.fit_threads = fit_threads(self.size, self._n_fits, cores)

    def memory_mb(self, rule: str, wildcards: Mapping[str, str], threads: int, attempt: int) -> int:
        size, k = self._load(wildcards)
        further = _ENCODING_MB * self._encodes(rule, wildcards)
        if self._any_vectors and _COSTS.get(rule, _OTHER)[2]:
            further += ceil(_VECTORS_MB * size.megabytes / 100)
        return memory_mb(rule, size, k, threads, attempt) + further * 2 ** (attempt - 1)

    def runtime_minutes(self, rule: str, wildcards: Mapping[str, str], attempt: int) -> int:
        fits: float = self._n_fits if rule in _READ_EVERY_FIT else 1
        if rule == "fit_model":
            model = self._models[wildcards["model"]]
            fits = (model.starts + 1) * model.cost  # One more for the held-out fit.
        size, k = self._load(wildcards)
        is_whole = rule == "infer_new_documents"
        shards = ceil(size.megabytes * 1e6 / 6 / SHARD_WORDS) if is_whole else 1
        further = _ENCODING_MINUTES * shards * self._encodes(rule, wildcards)
        return runtime_minutes(rule, size, k, fits, attempt) + further * 2 ** (attempt - 1)

    def inference_threads(self, name: str) -> int:
        """For the new documents of this name."""
        size = self._new_sizes[name]
        return max(read_threads(size), fit_threads(size, 1, 1))

    def _encodes(self, rule: str, wildcards: Mapping[str, str]) -> bool:
        may_encode = rule in ("infer_new_documents", "find_keywords")
        return rule == "encode_shard" or (
            may_encode and self._models[wildcards["model"]].needs().embeddings
        )

    def _load(self, wildcards: Mapping[str, str]) -> tuple[Size, int]:
        size = self._new_sizes.get(wildcards.get("name", ""), self.size)
        return size, int(wildcards.get("k", self._largest))
