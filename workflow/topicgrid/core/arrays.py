"""Runs in flat arrays, and Arrow's strings as bytes."""

import numpy as np
import pyarrow as pa


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """The n + 1 boundaries of consecutive runs of the given n lengths."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranks_within(lengths: np.ndarray) -> np.ndarray:
    """0, 1, … within each run: lengths [2, 3] give [0, 1, 0, 1, 2]."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], lengths)


def as_strings(values: object) -> pa.LargeStringArray:
    """One contiguous Arrow array from a column or a list. Missing values become empty."""
    strings = pa.array(values, pa.large_string())
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    return strings.fill_null("") if strings.null_count else strings


def string_bytes(strings: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """The UTF-8 bytes of all the strings, not copied, and the n + 1 offsets into them."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    content = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    content.flags.writeable = False  # One array type, so that kernels compile once.
    return content, bounds - bounds[0]


def cut_bytes(content: np.ndarray, offsets: np.ndarray) -> pa.LargeStringArray:
    """The inverse of `string_bytes`, at any offsets that fall between characters."""
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(content)
    )
