from .chunks import chunk_texts as chunk_texts
from .cleaning import clean_texts as clean_texts
from .documents import Corpus as Corpus, build_documents as build_documents
from .duplicates import find_duplicate_texts as find_duplicate_texts
from .languages import detect_language as detect_language
from .ledger import Ledger as Ledger
from .pools import pool_texts as pool_texts
from .preparation import prepare_texts as prepare_texts
from .readers.settings import CorpusSettings as CorpusSettings
from .settings import (
    CleaningSettings as CleaningSettings,
    DocumentSettings as DocumentSettings,
    DuplicateSettings as DuplicateSettings,
    LanguageSettings as LanguageSettings,
    SplitSettings as SplitSettings,
)
from .texts import read_texts as read_texts
from .tokenizer import tokenize as tokenize
from .words import Words as Words, read_words as read_words, write_words as write_words
