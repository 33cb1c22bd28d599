"""A vocabulary from a few strings."""

import pandas as pd

from topicgrid import corpus, vocabulary


def build(texts, columns=None, duplicates="none", **settings):
    ids = [f"t{i}" for i in range(len(texts))]
    table = pd.DataFrame({"text_id": ids, "text": texts, **(columns or {})})
    documents, words, *_ = corpus.build_documents(
        table, corpus.DocumentSettings(unit="text"), corpus.DuplicateSettings(method=duplicates)
    )
    checked = vocabulary.VocabularySettings.check({"min_documents": 1} | settings)
    return vocabulary.build_vocabulary(documents, words, checked)


def bags(built):
    """Each document's counts, by id."""
    table = built.counts.to_frame(built.document_ids)
    return {
        name: dict(zip(rows["token"], rows["count"])) for name, rows in table.groupby("document_id")
    }
