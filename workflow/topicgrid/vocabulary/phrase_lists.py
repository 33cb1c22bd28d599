"""Phrase lists that people write, in MALLET's formats, and the final list written back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings
from topicgrid.corpus.decoding import read_lines
from topicgrid.corpus.spelling import DOTLESS_I
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import ELISIONS, drop_clitics
from topicgrid.vocabulary.compounds import find_phrases
from topicgrid.vocabulary.stream import Stream

# Longer phrases normally win an overlap. These two comments keep a statistical rule's order
# instead, so that a list which is fed back gives the same counts.
IN_ORDER = "# Where phrases overlap, the earlier line wins."
TIE = "# (ties with the line above)"
_LINES_PER_BATCH = 500_000


def parse_phrases(lines: pa.Array, stream: Stream, languages: set[str]) -> pd.DataFrame:
    """`phrase`, `token`, `ngram`, `line` (from 0) and `n_documents`, of the lines that occur."""
    lexicon = as_strings(stream.words.lexicon)
    tables = []
    # In batches, so that a dictionary of millions of lines is never held as words.
    for first in range(0, max(len(lines), 1), _LINES_PER_BATCH):
        batch = lines[first : first + _LINES_PER_BATCH]
        fields = pc.split_pattern(as_strings(pd.Series(batch, dtype="str") + "\t"), "\t")
        # Wikipedia's titles have underscores for spaces.
        typed = pc.replace_substring(pc.list_element(fields, 0), "_", " ")
        replacements = pc.utf8_trim_whitespace(pc.list_element(fields, 1))
        for language in ["", *sorted(languages & {*ELISIONS, *DOTLESS_I})]:
            words = drop_clitics(tokenize(typed, language), np.full(len(typed), language))
            spellings = as_strings(words.lexicon)
            is_unknown = ~pc.is_in(spellings, lexicon).to_numpy(zero_copy_only=False)
            n_unknown = words.sum_by_document(is_unknown[words.ids])
            rows = np.flatnonzero((n_unknown == 0) & (words.lengths > 0))
            words = words.take(rows)
            lists = pa.LargeListArray.from_arrays(words.offsets, spellings.take(words.ids))
            phrase = pd.Series(pc.binary_join(lists, pa.scalar(" ", lexicon.type)), dtype="str")
            token = pd.Series(replacements.take(rows), dtype="str")
            table = {
                "phrase": phrase,
                "token": token.where(token != "", phrase).str.replace(" ", "_"),
                "ngram": words.lengths,
                "line": first + rows,
                "is_renamed": token != "",
            }
            tables.append(_attested(pd.DataFrame(table), stream))
    return pd.concat(tables).drop_duplicates("phrase").reset_index(drop=True)


def read_phrase_file(path: str | Path, stream: Stream, languages: set[str]) -> pd.DataFrame:
    """The phrases of a file that occur in the stream, with their `order` of precedence."""
    lines = read_lines(path)
    is_listed = ~pc.starts_with(lines, "# ").to_numpy(zero_copy_only=False)
    phrases = parse_phrases(lines.filter(is_listed), stream, languages)
    if len(lines) and lines[0].as_py() == IN_ORDER:
        is_tied = np.roll(pc.equal(lines, TIE).to_numpy(zero_copy_only=False), 1)
        phrases["order"] = np.cumsum(~is_tied[is_listed])[phrases["line"]]
    else:
        phrases["order"] = -phrases["ngram"]
    return phrases


def _attested(phrases: pd.DataFrame, stream: Stream) -> pd.DataFrame:
    if phrases.empty:
        return phrases.assign(n_documents=0)
    starts, which, _ = find_phrases(stream, phrases["phrase"])
    documents = np.searchsorted(stream.words.offsets, starts, side="right")
    pairs = np.unique(which << 32 | documents)
    phrases["n_documents"] = np.bincount(pairs >> 32, minlength=len(phrases))
    return phrases[phrases["n_documents"] > 0]


def format_phrase_file(phrases: pd.DataFrame) -> str:
    """A phrase table, less its deletions, as a MALLET replacement file."""
    lines = [IN_ORDER]
    joined = phrases[phrases["token"] != ""]
    rank = None
    ties = joined.assign(word=joined["phrase"].str.split(" ")).explode("word")
    may_overlap = set(ties.loc[ties.duplicated(["rank", "word"]), "rank"])
    for row in joined.itertuples():
        if row.rank == rank and rank in may_overlap:
            lines.append(TIE)
        rank = row.rank
        lines.append(f"{row.phrase}\t{row.token}")
    return "\n".join(lines) + "\n"
