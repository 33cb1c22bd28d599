"""From files to documents: reading, cleaning, languages, duplicates, chunks and pools."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    chunks="chunk_texts",
    documents="Corpus build_documents",
    duplicates="find_duplicate_texts",
    ledger="Ledger",
    reading="CorpusSettings read_texts",
    settings="DocumentSettings DuplicateSettings",
    tokenizer="tokenize",
    words="Words read_words write_words",
)
