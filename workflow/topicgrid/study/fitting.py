"""A model's folder: its best start, the other starts' β, and its held-out fit."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from topicgrid.columnar import read_arrays
from topicgrid.models.checks import token_totals
from topicgrid.models.merging import with_spares
from topicgrid.models.settings import ModelSettings
from topicgrid.models.starts import fit_start, fit_starts, infer_theta
from topicgrid.models.storage import save_fit, topic_table
from topicgrid.progress import log, progress
from topicgrid.storage import read_json
from topicgrid.study.vocabulary_files import VocabularyFiles


def fit_and_save(
    folder: Path, inputs: Any, k: int, settings: ModelSettings, threads: int = 1
) -> None:
    """All the fitting for one vocabulary, model and K."""
    vocabulary = VocabularyFiles(inputs.counts)
    counts, n = vocabulary.training, vocabulary.training.shape[0]
    has_design = bool(inputs.design)
    design = np.column_stack(list(read_arrays(inputs.design).values())) if has_design else None
    options = {"threads": threads, "progress": progress("iteration %d, objective %.1f")}

    def design_of(rows: Any) -> np.ndarray | None:
        return None if design is None else design[rows]

    def anchors(path: str) -> np.ndarray | None:
        shared = read_arrays(path, ["column"])["column"] if path else np.empty(0)
        return shared if len(shared) >= with_spares(k) else None

    fit, start, others, outcomes = fit_starts(
        counts, k, settings, design=design_of(slice(n)), anchors=anchors(inputs.anchors), **options
    )
    if not fit.converged:
        log.warning("did not converge in %d iterations. Raise max_iter.", fit.iterations)
    if n < vocabulary.counts.shape[0]:
        rest = infer_theta(fit, vocabulary.counts[n:], design_of(slice(n, None)), threads)
        fit.theta = np.vstack([fit.theta, rest])
    fit.theta = fit.theta[vocabulary.rows["row"]]
    kept = np.flatnonzero(~vocabulary.heldout(inputs.heldout))
    counts_kept = counts[kept]
    has_heldout = k <= len(kept) < n and k <= np.count_nonzero(token_totals(counts_kept))
    extra = {
        "settings": settings.model_dump(),
        "start": start,
        "starts": outcomes,
        "design": read_json(inputs.design_state) if has_design else None,
        "has_heldout": bool(has_heldout),
    }
    save_fit(fit, folder, vocabulary.tokens, vocabulary.rows["document_id"], extra)
    del fit
    # With these, the folder alone can take new texts.
    shutil.copyfile(inputs.vocabulary, folder / "vocabulary.json")
    shutil.copyfile(inputs.preparation, folder / "preparation.json")
    (folder / "starts").mkdir(exist_ok=True)
    for number, beta in others.items():
        path = folder / "starts" / f"beta_{number}.parquet"
        pq.write_table(topic_table("token", vocabulary.tokens, beta), path)

    if has_heldout:
        own = {"design": design_of(kept), "anchors": anchors(inputs.heldout_anchors)}
        fit = fit_start(counts_kept, k, settings, start, **own, **options)
        save_fit(replace(fit, theta=fit.theta[:0]), folder / "heldout", vocabulary.tokens, [])
