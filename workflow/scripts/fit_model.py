from topicgrid.pipeline.job import start_job

from topicgrid.core.progress import log, progress
from topicgrid.models.checks import can_hold_out
from topicgrid.models.family import as_model
from topicgrid.models.starts import fit_start, fit_starts, theta_of_all
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.model_inputs import read_anchors, read_inputs
from topicgrid.study.vocabulary_files import read_counted, read_heldout

with start_job(snakemake, "models.{model} on {vocabulary}, K = {k}") as job:
    model, k = as_model(snakemake.params.settings), int(snakemake.wildcards.k)
    results, files, needs = job.results, ModelFiles(job.drafts), model.needs()
    options = {"threads": snakemake.threads, "progress": progress("iteration %d, objective %.1f")}
    corpus = read_counted(results, needs.embeddings)
    inputs, placement = read_inputs(results, corpus, needs), corpus.placement
    training = inputs.select(placement.training.of_counts, read_anchors(results, needs, "anchors"))

    starts = fit_starts(model, training, k, **options)
    if not starts.best.converged:
        log.warning("did not converge in %d iterations. Raise max_iter.", starts.best.iterations)
    starts.best.theta = theta_of_all(starts.best, inputs, placement, snakemake.threads)
    is_heldout, start = read_heldout(results, corpus), starts.start
    has_heldout = "heldout" in starts.best.scores and can_hold_out(training.counts, is_heldout, k)
    files.save(starts, model, corpus.tokens, placement.ids, has_heldout, results)
    del starts  # Its θ would otherwise be in memory beside the next.

    if has_heldout:
        anchors = read_anchors(results, needs, "heldout_anchors")
        kept = training.select(lambda matrix: matrix[~is_heldout], anchors)
        files.save_heldout(fit_start(model, kept, k, start, **options), corpus.tokens)
