from topicgrid.pipeline.job import start_job

from topicgrid.core.columnar import read_matrix
from topicgrid.selection.heldout import Completion
from topicgrid.selection.scores import Candidate, score_models
from topicgrid.selection.settings import SelectionSettings
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted, read_heldout

with start_job(snakemake, "vocabularies.{vocabulary}") as job:
    settings, corpus = SelectionSettings.check(snakemake.params.settings), read_counted(job.results)
    counts, heldout = corpus.training, read_heldout(job.results, corpus)

    def candidate(results: Results) -> Candidate:
        files = ModelFiles(results)
        fit = files.fit()
        fit.theta = corpus.placement.training.of_theta(fit.theta)
        others = [files.beta(start) for start in files.other_starts]
        return Candidate(results.fit_name["model"], fit, others, files.heldout_fit())

    tables = score_models(
        map(candidate, job.results.fits_among(snakemake.input.fits)),
        counts,
        corpus.tokens,
        read_matrix(snakemake.input.unfiltered),
        Completion.split(counts[heldout], counts[~heldout], settings.seed),
        settings,
    )
    for table in tables:
        table.insert(0, "vocabulary", snakemake.wildcards.vocabulary)
    job.save(tables._asdict())
