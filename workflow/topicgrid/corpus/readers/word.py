"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx

from topicgrid.corpus.readers.limits import UNPACKED_DOCX_BYTES, check_unpacked, opening

# A text box is stored twice, the second time as a fallback for old programs.
_UNSEEN = frozenset(["del", "moveFrom", "Fallback", "pPr", "rPr"])
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def docx_text(path: Path) -> str:
    """The paragraphs of the body, its tables and its text boxes."""
    with opening(path, "a Word document"):
        check_unpacked(path, UNPACKED_DOCX_BYTES)
        text = "".join(_pieces(docx.Document(str(path)).element.body))
    return "\n\n".join(part.strip() for part in text.split("\0") if part.strip())


def _pieces(parent: Any) -> Iterator[str]:
    """The text in order. Paragraphs are set off by NUL, which XML cannot hold."""
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag == "t":
            yield element.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "p":
            yield from ("\0", *_pieces(element), "\0")
        elif tag not in _UNSEEN:
            yield from _pieces(element)
