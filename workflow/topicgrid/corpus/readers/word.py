"""The files of word processors, with tracked changes accepted. A note follows its paragraph."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from topicgrid.corpus.readers.limits import UNPACKED_DOCX_BYTES, check_unpacked, opening
from topicgrid.corpus.readers.xml_text import BREAK, Layout, local_name, paragraphs, parse_xml

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is stored twice, the second time as a fallback for old programs. `rt` is furigana.
_UNSEEN = frozenset(["del", "moveFrom", "Fallback", "pPr", "rPr", "rt"])
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ODT = Layout(
    blocks={"p", "h"},
    notes={"note"},
    unseen={"annotation", "tracked-changes", "note-citation", "ruby-text", "hidden-text", "desc"},
    spaces={"s", "tab", "line-break"},
)


def docx_text(path: Path) -> str:
    """The paragraphs of the body, its tables, its text boxes and its notes."""
    import docx

    with opening(path, "a Word document"):
        check_unpacked(path, UNPACKED_DOCX_BYTES)
        return paragraphs(_Word(docx.Document(str(path))).pieces())


class _Word:
    def __init__(self, document: Any) -> None:
        self._body = document.element.body
        self._hidden_styles = {s.style_id for s in document.styles if _is_hidden_style(s)}
        related = (r for r in document.part.rels.values() if r.reltype.endswith("notes"))
        roots = [parse_xml(relation.target_part.blob) for relation in related]
        self._notes = {(local_name(n), n.get(f"{_W}id")): n for root in roots for n in root}
        self._cited: list[Any] = []

    def pieces(self, parent: Any = None) -> Iterator[str]:
        for element in (self._body if parent is None else parent).iterchildren("{*}*"):
            tag = local_name(element)
            if tag == "t":
                yield element.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag in ("footnoteReference", "endnoteReference"):
                key = tag.removesuffix("Reference"), element.get(f"{_W}id")
                self._cited += [self._notes.pop(key)] if key in self._notes else []
            elif tag == "p":
                yield from (BREAK, *self.pieces(element), BREAK)
                cited, self._cited = self._cited, []
                yield from (piece for note in cited for piece in self.pieces(note))
            elif tag not in _UNSEEN and not (tag == "r" and self._is_hidden(element)):
                yield from self.pieces(element)

    def _is_hidden(self, run: Any) -> bool:
        if (mark := run.find(f"{_W}rPr/{_W}vanish")) is not None:
            return mark.get(f"{_W}val") not in ("0", "false", "off")
        if not self._hidden_styles:
            return False
        styles = run.find(f"{_W}rPr/{_W}rStyle"), run.getparent().find(f"{_W}pPr/{_W}pStyle")
        return any(s is not None and s.get(f"{_W}val") in self._hidden_styles for s in styles)


def _is_hidden_style(style: Any) -> bool:
    return bool(getattr(getattr(style, "font", None), "hidden", False))


def odt_text(path: Path) -> str:
    """The paragraphs of an OpenDocument text."""
    with opening(path, "an OpenDocument text"), zipfile.ZipFile(path) as archive:
        check_unpacked(path, UNPACKED_DOCX_BYTES)
        return _ODT.text(parse_xml(archive.read("content.xml")).find("{*}body"))
