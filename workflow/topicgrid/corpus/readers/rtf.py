"""RTF, with tracked changes accepted. A note or a text box follows its paragraph."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from topicgrid.corpus.readers.limits import opening
from topicgrid.corpus.readers.xml_text import BREAK, paragraphs

_MARKS = re.compile(r"\\(?:deleted|v|footnote|shptxt|par)(?![a-z0])|\\[\\{}]|[{}]")


def rtf_text(path: Path) -> str:
    """The paragraphs of an RTF file, which names its own encoding."""
    with opening(path, "RTF"):
        if not (content := path.read_bytes()).lstrip().startswith(b"{\\rtf"):
            raise ValueError("it does not begin as RTF does")
        text = rtf_to_text(_as_it_is_seen(content.decode("cp1252", "replace")), errors="replace")
        # Characters beyond the first 65,536 come as two halves.
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return paragraphs([whole.replace("\n", BREAK)])


def _as_it_is_seen(markup: str) -> str:
    """striprtf keeps deleted and hidden text, and drops notes and text boxes."""
    pieces: list[str] = []
    notes: list[str] = []
    # For each open group: a mark that governs the rest of it, and the first piece after that.
    groups: list[tuple[str, int] | None] = []
    end = 0
    for found in _MARKS.finditer(markup):
        pieces.append(markup[end : found.start()])
        mark, end = found[0], found.end()
        if mark == "{":
            groups.append(None)
        elif mark == "}" and groups:
            if governed := groups.pop():
                if governed[0] in (r"\footnote", r"\shptxt"):
                    notes.append("{" + "".join(pieces[governed[1] + 1 :]) + r"\par}")
                del pieces[governed[1] + 1 :]
            if not groups:
                pieces += [r"\par", *notes]
        elif mark == r"\par" and notes and not any(groups):
            pieces += [mark, *notes]
            notes = []
            continue
        elif mark[1:].isalpha() and mark != r"\par" and groups[1:] and not groups[-1]:
            groups[-1] = mark, len(pieces)
        pieces.append(mark)
    return "".join(pieces)
