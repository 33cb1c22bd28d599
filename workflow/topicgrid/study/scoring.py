"""The scores of a study's stored fits."""

from collections.abc import Iterable

from topicgrid.core.columnar import read_matrix
from topicgrid.selection.heldout import Completion
from topicgrid.selection.scores import Candidate, Scores, score_models
from topicgrid.selection.settings import SelectionSettings
from topicgrid.study.model_files import ModelFiles
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted, read_heldout


def score_fits(vocabulary: Results, fits: Iterable[Results], settings: SelectionSettings) -> Scores:
    """Those on one vocabulary, whose name becomes each table's first column."""
    corpus = read_counted(vocabulary)
    counts, heldout = corpus.training, read_heldout(vocabulary, corpus)

    def candidate(results: Results) -> Candidate:
        files = ModelFiles(results)
        fit = files.fit()
        training = corpus.placement.training
        fit.theta = (training.of_documents if files.has_emptied else training.of_theta)(fit.theta)
        others = [files.beta(start) for start in files.other_starts]
        found = Candidate(results.fit_name["model"], fit, others, files.heldout_fit())
        if (groups := files.groups()) is None:
            return found
        groups = training.of_counts(groups)
        return found._replace(groups=groups, heldout_groups=groups[heldout])

    tables = score_models(
        map(candidate, fits),
        counts,
        corpus.tokens,
        read_matrix(vocabulary.vocabulary["unfiltered"]),
        Completion.split(counts[heldout], counts[~heldout], settings.seed),
        settings,
    )
    for table in tables:
        table.insert(0, "vocabulary", vocabulary.wildcards["vocabulary"])
    return tables
