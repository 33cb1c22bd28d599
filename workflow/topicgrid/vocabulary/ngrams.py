"""Counting words and n-grams."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import drop_clitics
from topicgrid.vocabulary.counts import TokenCounts, tally
from topicgrid.vocabulary.sequences import find_sequences, spell
from topicgrid.vocabulary.settings import VocabularySettings
from topicgrid.vocabulary.stop_words import gather_stop_words
from topicgrid.vocabulary.stream import TOKEN, Stream, mark_words


def extract_ngrams(
    texts: Iterable[str], language: str | Iterable[str] = "en", **settings: Any
) -> TokenCounts:
    """Unfiltered counts, a row a text. Keywords are a vocabulary's keys, up to `ngrams`."""
    checked = VocabularySettings.check(settings)
    return count_ngrams(stream_texts(texts, language, checked), checked)


def stream_texts(
    texts: Iterable[str], language: str | Iterable[str], settings: VocabularySettings
) -> Stream:
    """Tokenise and mark texts. `language` is one code, or one for each text."""
    words = tokenize(texts, codes := np.asarray(language, object))
    languages = np.broadcast_to(codes, len(words))
    words = drop_clitics(words, languages)
    return mark_words(
        words, languages, settings, gather_stop_words(settings, words, set(languages))
    )


def count_ngrams(stream: Stream, settings: VocabularySettings) -> TokenCounts:
    """Every token that occurs, of 1 to `settings.ngrams` positions."""
    words = stream.words
    # All bits set makes -1. This is several times faster than np.where on a mask this random.
    ids = words.ids | -(stream.roles != TOKEN).view(np.int8)
    matrices = [tally(ids, words.offsets, len(words.lexicon))]
    tables = [pd.DataFrame({"token": pd.array(words.lexicon, "str"), "ngram": stream.sizes})]
    for found in find_sequences(stream, settings, settings.ngrams):
        offsets = np.searchsorted(found.starts, words.offsets)
        matrices.append(tally(np.where(found.is_whole, found.ids, -1), offsets, len(found.counts)))
        sizes = sum(stream.sizes[words.ids[found.examples + i]] for i in range(found.n))
        tables.append(
            pd.DataFrame({"token": spell(stream, found.examples, found.n), "ngram": sizes})
        )
    counts = TokenCounts(sparse.hstack(matrices, "csr"), pd.concat(tables, ignore_index=True))
    counts = counts.keep_tokens(counts.n_documents > 0)

    # `amino_acid` as typed and as a bigram or compound are one token.
    tokens, typed = counts.tokens, tables[0]["token"]
    if typed.str.contains("_", regex=False).any() or len(set(words.lexicon)) < len(typed):
        counts = counts.align(tokens.drop_duplicates("token", keep="last"))
    return TokenCounts(counts.matrix, counts.tokens.reset_index(drop=True))
