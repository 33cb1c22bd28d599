"""The running text of XML."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

BREAK = "\0"  # Sets paragraphs off. XML cannot hold it.


def parse_xml(content: bytes) -> Any:
    """Its root. Entities that stand for other files are not followed."""
    options = {"resolve_entities": "internal", "no_network": True, "huge_tree": True}
    return etree.fromstring(content, etree.XMLParser(**options, remove_comments=True))


def local_name(element: Any) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def paragraphs(pieces: Iterable[str]) -> str:
    """With a blank line at each `BREAK`."""
    return "\n\n".join(part.strip() for part in "".join(pieces).split(BREAK) if part.strip())


class Layout(NamedTuple):
    """Names of elements. Without `blocks`, an element is one unless it stands in running text."""

    blocks: Container[str] | None = None
    notes: Container[str] = ()  # They follow their paragraph.
    unseen: Container[str] = ()
    spaces: Container[str] = ()

    def text(self, element: Any) -> str:
        """In paragraphs."""
        notes: list[Any] = []
        pieces = list(self._pieces(element, notes))
        return paragraphs([*pieces, *(f"{BREAK}{self.text(note)}" for note in notes)])

    def _pieces(self, parent: Any, notes: list[Any]) -> Iterator[str]:
        own = [parent.text or "", *(child.tail or "" for child in parent)]
        is_running = any(map(str.strip, own))
        if self.blocks is None and not len(parent):
            yield own[0]  # A plain field may hold paragraphs of its own.
            return
        yield re.sub(r"[ \t\r\n]+", " ", own[0])
        for child, tail in zip(parent, own[1:]):
            name = local_name(child)
            if name in self.notes:
                notes.append(child)
            elif name in self.spaces:
                yield "" if child.get("break") == "no" else " "
            elif name and name not in self.unseen:
                is_block = not is_running if self.blocks is None else name in self.blocks
                yield (
                    f"{BREAK}{self.text(child)}{BREAK}"
                    if is_block
                    else "".join(self._pieces(child, notes))
                )
            yield re.sub(r"[ \t\r\n]+", " ", tail)
