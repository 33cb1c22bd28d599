"""Texts to paragraphs, chunks or parts.

Every unit is a sorted list of cut points in the corpus's bytes, so that no word can be lost and
the texts are tokenised only once.
"""

from dataclasses import replace
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.compiling import kernel
from topicgrid.core.arrays import cut_bytes, offsets_of, ranks_within, string_bytes
from topicgrid.core.batches import text_batches
from topicgrid.corpus.settings import DocumentSettings
from topicgrid.corpus.tokenizer import SPACE, is_turkish, locate_words, with_small_i
from topicgrid.corpus.words import AFTER_BREAK, Words

FORM_FEED = 12  # Ends a page.


def chunk_texts(texts: pd.DataFrame, **settings: Any) -> pd.DataFrame:
    """Cut a table with `text_id` and `text` into documents. Keywords are the `documents` keys.

    Adds `document_id`, `n_words`, `chunk` (from 1) and `n_chunks` (before any is left out).
    """
    checked = DocumentSettings.check(settings)
    documents, _, _ = cut_texts(texts, checked)
    kept = evenly_spaced(documents, checked.max_chunks) & (documents.n_words >= checked.min_words)
    return documents[kept].reset_index(drop=True)


def cut_texts(texts: pd.DataFrame, settings: DocumentSettings) -> tuple[pd.DataFrame, Words, Words]:
    """All the pieces of the texts, the pieces' words and the texts' words."""
    languages = texts.get("language")
    has_turkish = bool(is_turkish(languages).any())
    has_pages = any(FORM_FEED in string_bytes(part)[0] for _, part in text_batches(texts["text"]))
    tables = []

    def cut(rows: slice, part: pa.LargeStringArray) -> Words:
        table, words = _cut_batch(texts.iloc[rows], part, settings, has_turkish, has_pages)
        tables.append(table)
        return words

    words = with_small_i(Words.join(starmap(cut, text_batches(texts["text"]))), languages)
    documents = pd.concat(tables, ignore_index=True)
    return documents, replace(words, offsets=offsets_of(documents["n_words"].to_numpy())), words


def _cut_batch(
    texts: pd.DataFrame,
    strings: pa.LargeStringArray,
    settings: DocumentSettings,
    has_turkish: bool,
    has_pages: bool,
) -> tuple[pd.DataFrame, Words]:
    content, text_offsets = string_bytes(strings)
    words, word_starts = locate_words(content, text_offsets, has_turkish)
    paragraphs, source = _paragraph_starts(content, text_offsets)
    paragraph_words = np.append(np.searchsorted(word_starts, paragraphs), len(word_starts))
    words.flags[paragraph_words[paragraph_words < len(word_starts)]] |= AFTER_BREAK

    # First whole paragraphs are grouped into blocks. Then some blocks are cut by words.
    lengths = np.diff(paragraph_words)
    opens_block = np.diff(source, prepend=-1) > 0
    longest = settings.max_paragraph_words or 2 * settings.chunk_words
    if settings.unit == "paragraph":
        opens_block[:] = True
    elif settings.unit == "chunk":
        _group_paragraphs(opens_block, lengths, settings.chunk_words, longest)
    blocks = np.flatnonzero(opens_block)
    sizes = np.diff(paragraph_words[np.append(blocks, -1)])
    n_pieces = np.ones(len(blocks), np.int64)
    if settings.unit == "parts" and settings.n_chunks:
        n_pieces = np.clip(sizes, 1, settings.n_chunks)
    elif settings.unit in ("words", "chunk"):
        is_cut = (lengths[blocks] > longest) | (settings.unit == "words")
        # A remainder under half a chunk joins the last one.
        rounded = (2 * sizes + settings.chunk_words) // (2 * settings.chunk_words)
        n_pieces[is_cut] = np.maximum(rounded[is_cut], 1)

    block, rank = np.repeat(np.arange(len(blocks)), n_pieces), ranks_within(n_pieces)
    if settings.unit == "parts":
        skipped = rank * sizes[block] // n_pieces[block]
    else:
        skipped = rank * settings.chunk_words
    first_words = paragraph_words[blocks[block]] + skipped
    cuts = paragraphs[blocks[block]]
    cuts[rank > 0] = word_starts[first_words[rank > 0]]

    pieces = pc.utf8_trim_whitespace(cut_bytes(content, np.append(cuts, len(content))))
    documents = _number_pieces(texts, source[blocks[block]], settings.unit not in ("text", "pool"))
    if has_pages:
        form_feeds = np.flatnonzero(content == FORM_FEED)
        openings = np.maximum(cuts, np.append(word_starts, 0)[first_words])
        before = np.searchsorted(form_feeds, [openings, text_offsets[source[blocks[block]]]])
        documents["page"] = 1 + before[0] - before[1]
        pieces = pc.replace_substring_regex(pieces, r" ?\f+ ?", " ")
    n_words = np.diff(first_words, append=len(word_starts))
    return documents.assign(text=pd.array(pieces, "str"), n_words=n_words), words


def evenly_spaced(documents: pd.DataFrame, max_chunks: int | None) -> np.ndarray:
    """A mask that keeps at most `max_chunks` documents of each text: the middles of equal spans."""
    number, total = documents["chunk"].to_numpy(), documents["n_chunks"].to_numpy()
    if max_chunks is None:
        return np.ones(len(documents), bool)

    def middles_before(chunk: np.ndarray) -> np.ndarray:
        return (2 * chunk * max_chunks + total - 1) // (2 * total)

    return middles_before(number) > middles_before(number - 1)


def _number_pieces(texts: pd.DataFrame, source: np.ndarray, numbered: bool) -> pd.DataFrame:
    totals = np.bincount(source, minlength=len(texts))
    number = ranks_within(totals) + 1
    documents = texts.drop(columns="text").take(source).reset_index(drop=True)
    ids = documents["text_id"].astype("str")
    if numbered:
        ids = ids + "_" + pd.array(pc.utf8_lpad(pc.cast(number, "large_string"), 3, "0"), "str")
    documents.insert(0, "document_id", ids)
    return documents.assign(chunk=number, n_chunks=totals[source])


@kernel
def _paragraph_starts(content: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each paragraph's first byte and its text. A text without blank lines has one a line."""
    line_ends = np.flatnonzero(content == 10)
    starts = np.empty(len(line_ends) + len(offsets), np.int64)
    source, after_blank = np.empty_like(starts), np.empty(len(starts), np.bool_)
    n = line = 0
    for text in range(len(offsets) - 1):
        first, start, end = n, offsets[text], offsets[text + 1]
        starts[n], source[n], after_blank[n] = start, text, True
        n += 1
        has_begun = was_blank = has_blank = False
        while start < end:
            while line < len(line_ends) and line_ends[line] < start:
                line += 1
            stop = min(line_ends[line], end) if line < len(line_ends) else end
            i = start
            while i < stop:
                if content[i] == 0xC2 and content[i + 1] == 0xA0:  # A no-break space.
                    i += 1
                elif content[i] > SPACE:
                    break
                i += 1
            if i < stop and has_begun:
                starts[n], source[n], after_blank[n] = start, text, was_blank
                has_blank |= was_blank
                n += 1
            was_blank = i == stop
            has_begun |= not was_blank
            start = stop + 1
        if not has_blank:
            after_blank[first:n] = True
    return starts[:n][after_blank[:n]], source[:n][after_blank[:n]]


@kernel
def _group_paragraphs(opens: np.ndarray, lengths: np.ndarray, size: int, longest: int) -> None:
    """Mark in `opens` the paragraphs that start a chunk. One over `longest` stands alone."""
    filled = 0
    for i in range(len(lengths)):
        overflows = filled + lengths[i] > size or max(lengths[i], lengths[i - 1]) > longest
        opens[i] |= overflows and filled > 0 and lengths[i] > 0
        filled = lengths[i] + (0 if opens[i] else filled)
