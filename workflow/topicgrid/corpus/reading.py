"""The user's files as one table of texts."""

import pandas as pd

from topicgrid.corpus.columns import find_column, stored_name
from topicgrid.corpus.ledger import Ledger
from topicgrid.corpus.readers.settings import CorpusSettings
from topicgrid.errors import StudyError, some


def read_texts(settings: CorpusSettings, ledger: Ledger | None = None) -> pd.DataFrame:
    """`text_id`, `text` and the user's columns. What cannot be read goes into `ledger`."""
    table = pd.read_csv(settings.path, keep_default_na=False)
    text = table.pop(find_column(settings.text, table, "corpus.text"))
    keys = [find_column(name, table, "corpus.id") for name in settings.id]
    ids = table[keys].astype(str).agg("_".join, axis=1) if keys else (table.index + 1).astype(str)
    if ids.duplicated().any():
        raise StudyError(f"corpus.id: several rows have the id {some(ids[ids.duplicated()])}.")
    texts = pd.DataFrame({"text_id": ids, "text": text}).join(table.rename(columns=stored_name))
    return (ledger or Ledger()).drop(texts, text.str.strip() == "", "reading", "empty text")
