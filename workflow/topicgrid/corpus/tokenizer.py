"""Texts to words, at Unicode word boundaries.

A corpus has far fewer distinct white-space-delimited pieces than words. So ICU and the spelling
rules see each distinct piece once, and everything else works on integers.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import WordBreaker

from topicgrid.compiling import kernel
from topicgrid.core.arrays import as_strings, cut_bytes, offsets_of, string_bytes
from topicgrid.core.batches import text_batches
from topicgrid.corpus.spelling import (
    CAPITAL_I,
    DOTLESS_I,
    GENDER_MARK,
    normalize_word,
    split_segment,
)
from topicgrid.corpus.words import AFTER_BREAK, IN_LINK, Words
from topicgrid.kernels.integers import number_keys, take_runs

_LINK_END = r"\s<>\"\p{Z}\p{Han}\x{3000}-\x{30ff}\x{ff00}-\x{ff65}"
LINK = (
    r"(?i:\b(?:https?://|www\.|[a-z0-9.-]+\.(?:com|org|net|gov|edu|co|ly|be|app|io)/))"
    rf"[^{_LINK_END}]*[^{_LINK_END}.,;:!?)\]'’”]"
)
SPACE = 32  # Bytes up to this one are white space or control characters.


class _Pieces(NamedTuple):
    """The words of each distinct piece; piece p has those from offsets[p] to offsets[p + 1]."""

    offsets: np.ndarray
    ids: np.ndarray
    flags: np.ndarray
    starts: np.ndarray  # In bytes from the start of the piece.
    ends_in_break: np.ndarray


def tokenize(texts: Iterable[str], languages: Any = None) -> Words:
    """The words of each text, in order. Numbers and stop words are words too.

    `languages`, one code or one for each text, matter to the lower case of Turkish.
    """
    parts = (string_bytes(part) for _, part in text_batches(texts))
    has_turkish = bool(is_turkish(languages).any())
    return with_small_i(
        Words.join(locate_words(*part, has_turkish)[0] for part in parts), languages
    )


def locate_words(
    content: np.ndarray, text_offsets: np.ndarray, marks_capital_i: bool
) -> tuple[Words, np.ndarray]:
    """Tokenise UTF-8 bytes. Also gives, for each word, the byte at which to cut before it.

    A capital I that is marked waits for `with_small_i`.
    """
    keys, starts, piece_offsets = _split_at_spaces(content, text_offsets)
    pieces, first = number_keys(keys)
    del keys
    limits = text_offsets[np.searchsorted(piece_offsets, first, side="right")]
    begins = starts[first]
    ends = _piece_ends(content, begins, limits)
    distinct = cut_bytes(take_runs(content, begins, ends), offsets_of(ends - begins))
    lexicon, segmented = _segment(distinct, CAPITAL_I if marks_capital_i else "i")
    ids, flags, word_starts, offsets = _expand(pieces, starts, piece_offsets, *segmented)
    return Words(lexicon, ids, flags, offsets), word_starts


def is_turkish(languages: Any) -> np.ndarray:
    """For each code, whether its small I has no dot."""
    return np.isin(np.asarray(languages), DOTLESS_I)


def with_small_i(words: Words, languages: Any) -> Words:
    """Each marked capital I in the lower case of its document's language."""
    if not (dotless := np.broadcast_to(is_turkish(languages), len(words))).any():
        return words
    words = words.respell(partial(_respell_i, "ı"), words.positions_of(dotless))
    return words.respell(partial(_respell_i, "i"))


def _respell_i(letter: str, lexicon: list[str]) -> list[str]:
    return [word.replace(CAPITAL_I, letter) for word in lexicon]


@kernel
def _split_at_spaces(
    content: np.ndarray, text_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each piece's 64-bit FNV-1a hash and first byte, and each text's range of pieces."""
    most = len(text_offsets) + 1
    for i in range(len(content)):
        most += content[i] <= SPACE
    keys, starts = np.empty(most, np.uint64), np.empty(most, np.int64)
    piece_offsets = np.zeros(len(text_offsets), np.int64)
    basis, prime = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
    n = 0
    for text in range(len(text_offsets) - 1):
        key, start = basis, text_offsets[text]
        for i in range(text_offsets[text], text_offsets[text + 1]):
            # Always store, and advance only after a piece: word ends defeat branch prediction.
            byte = content[np.uint64(i)]
            keys[np.uint64(n)], starts[np.uint64(n)] = key, start
            space = byte <= SPACE
            n += space & (i > start)
            key = basis if space else (key ^ np.uint64(byte)) * prime
            start = i + 1 if space else start
        keys[n], starts[n] = key, start
        n += start < text_offsets[text + 1]
        piece_offsets[text + 1] = n
    return keys[:n], starts[:n], piece_offsets


@kernel
def _piece_ends(content: np.ndarray, starts: np.ndarray, limits: np.ndarray) -> np.ndarray:
    ends = starts.copy()
    for piece in range(len(ends)):
        while ends[piece] < limits[piece] and content[ends[piece]] > SPACE:
            ends[piece] += 1
    return ends


def _segment(pieces: pa.LargeStringArray, capital_i: str) -> tuple[list[str], _Pieces]:
    # ICU keeps a narrow no-break space inside a word. The thin space has as many bytes.
    lines = "\n".join([*pieces.to_pylist(), ""]).replace("\u202f", "\u2009")
    if "*in" in lines or "_in" in lines:
        lines = GENDER_MARK.sub(":", lines)
    segments = as_strings([p for whole in WordBreaker(lines, "en") for p in split_segment(whole)])
    encoded = segments.dictionary_encode()
    kinds, codes = encoded.dictionary, encoded.indices.to_numpy()

    def matches(pattern: str) -> np.ndarray:
        return pc.match_substring_regex(kinds, pattern).to_numpy(zero_copy_only=False)

    spelt_as_word = matches(r"[\pL\pN]")
    is_word, is_end = spelt_as_word[codes], matches(r"^\n$")[codes]
    joins = matches("^[-‐‑]$")[codes] & np.roll(is_word, 1) & np.roll(is_word, -1)
    is_break = ~(is_word | is_end | joins | matches(r"^[\pZ\p{Cf}]+$")[codes])
    # Breaks since the previous word or the start of the piece.
    stops = is_word | is_end
    broken = np.diff(np.cumsum(is_break)[stops], prepend=0) > 0

    piece = (np.cumsum(is_end) - is_end)[is_word]
    offsets = offsets_of(np.bincount(piece, minlength=len(pieces)))
    byte = string_bytes(segments)[1]
    starts = byte[:-1][is_word] - np.concatenate([[0], byte[1:][is_end]])[piece]
    link = pc.find_substring_regex(pieces, f"(?:{LINK})").to_numpy()[piece]
    flags = broken[is_word[stops]] * AFTER_BREAK + ((link >= 0) & (starts >= link)) * IN_LINK
    starts[offsets[piece]] = 0  # An opening quote stays with its word.

    numbers: dict[str, int] = {}
    ids = np.zeros(len(kinds), np.int32)
    ids[spelt_as_word] = [
        numbers.setdefault(normalize_word(word, capital_i), len(numbers))
        for word in kinds.filter(spelt_as_word).to_pylist()
    ]
    return list(numbers), _Pieces(
        offsets,
        ids[codes[is_word]],
        flags.astype(np.uint8),
        starts,
        broken[is_end[stops]].astype(np.uint8),
    )


@kernel
def _expand(
    pieces: np.ndarray,
    piece_starts: np.ndarray,
    piece_offsets: np.ndarray,
    word_offsets: np.ndarray,
    word_ids: np.ndarray,
    word_flags: np.ndarray,
    word_starts: np.ndarray,
    ends_in_break: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Replace each piece by its words."""
    total = 0
    for piece in pieces:
        total += word_offsets[piece + 1] - word_offsets[piece]
    ids, flags = np.empty(total, np.int32), np.empty(total, np.uint8)
    starts, offsets = np.empty(total, np.int64), np.zeros(len(piece_offsets), np.int64)
    n = 0
    for text in range(len(offsets) - 1):
        pending = AFTER_BREAK
        for i in range(piece_offsets[text], piece_offsets[text + 1]):
            piece = pieces[i]
            for word in range(word_offsets[piece], word_offsets[piece + 1]):
                ids[n], flags[n] = word_ids[word], word_flags[word] | pending
                starts[n] = piece_starts[i] + word_starts[word]
                pending = 0
                n += 1
            pending |= ends_in_break[piece]
        offsets[text + 1] = n
    return ids, flags, starts, offsets
