"""Effects on the themes of a label file."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from topicgrid.study.findings import Findings


def theme_effects(
    findings: Findings, settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Curves and contrasts of each theme's summed shares. `topic` holds the theme's name."""
    # Slow to import, and most reports have no themes.
    from topicgrid.study.model_files import ModelFiles
    from topicgrid.study.questions import Questions
    from topicgrid.study.vocabulary_files import VocabularyFiles

    model = ModelFiles(findings.results / "models" / findings.key / "fit.json")
    vocabulary = VocabularyFiles(model.vocabulary_folder / "counts.parquet")
    questions = Questions(findings.results / "corpus" / "documents.parquet", settings)
    tables = questions.estimate(model.fit(), vocabulary, findings.themes)
    return tables["effects"], tables["contrasts"]
