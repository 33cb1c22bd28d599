from topicgrid.columnar import read_matrix
from topicgrid.pipeline.job import start_job
from topicgrid.selection.heldout import Completion
from topicgrid.selection.scores import Candidate, score_models
from topicgrid.selection.settings import SelectionSettings
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.vocabulary_files import VocabularyFiles

with start_job(snakemake, f"vocabularies.{snakemake.wildcards.vocabulary}") as outputs:
    settings = SelectionSettings.check(snakemake.params.settings)
    vocabulary = VocabularyFiles(snakemake.input.counts)
    counts, heldout = vocabulary.training, vocabulary.heldout(snakemake.input.heldout)

    def candidate(files: ModelFiles) -> Candidate:
        fit = files.fit()
        fit.theta = fit.theta[vocabulary.is_training]
        others = [files.beta(start) for start in files.other_starts]
        return Candidate(files.model, fit, others, files.heldout_fit())

    tables = score_models(
        (candidate(ModelFiles(path)) for path in snakemake.input.fits),
        counts,
        vocabulary.tokens,
        read_matrix(snakemake.input.unfiltered),
        Completion.split(counts[heldout], counts[~heldout], settings.seed),
        settings,
    )
    for name, table in tables._asdict().items():
        table.insert(0, "vocabulary", snakemake.wildcards.vocabulary)
        table.to_parquet(outputs[name])
