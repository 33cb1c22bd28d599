"""From files to documents: reading, cleaning, languages, duplicates, chunks and pools."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__,
    chunks="chunk_texts",
    cleaning="clean_texts",
    documents="Corpus build_documents",
    duplicates="find_duplicate_texts",
    languages="detect_language",
    ledger="Ledger",
    pools="pool_texts",
    preparation="prepare_texts",
    reading="CorpusSettings read_texts",
    settings="CleaningSettings DocumentSettings DuplicateSettings LanguageSettings SplitSettings",
    tokenizer="tokenize",
    words="Words read_words write_words",
)
