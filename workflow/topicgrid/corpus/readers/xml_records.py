"""XML and TEI: a text for each element of a given name, with the fields that stand around it."""

from functools import cache
from pathlib import Path
from typing import Any

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.cells import check_shape
from topicgrid.corpus.readers.limits import opening
from topicgrid.corpus.readers.xml_text import Layout, local_name, parse_xml
from topicgrid.errors import StudyError, suggest

_TEI = Layout(
    blocks=set("p head lg sp u seg ab item row div opener closer salute signed trailer".split()),
    notes={"note"},
    # Of a `choice`, the corrected, regular and full forms are kept.
    unseen=set("teiHeader fw del speaker stage desc figDesc incident kinesic vocal gap".split()),
    spaces={"lb", "pb", "cb"},
)
_LABELS = ("speaker", "author", "byline", "date")
_TEI_FIELDS = {
    "title": ["titleStmt//{*}title"],
    "author": ["titleStmt//{*}author"],
    "date": ["creation//{*}date", "settingDesc//{*}date", "sourceDesc//{*}date"],
}


def read_xml(path: Path, wanted: str) -> tuple[list[dict[str, str]], Note]:
    """Without any element `text`, the default, the whole file is one text."""
    with opening(path, "XML"):
        root = parse_xml(path.read_bytes())
        layout = Layout()
        if is_tei := local_name(root) in ("TEI", "TEI.2", "teiCorpus"):
            layout = _TEI
            _tidy_tei(root)
        found = [e for e in root.iter() if local_name(e).casefold() == wanted.casefold()]
        found = [e for e in found if next(e.iterancestors("{*}teiHeader"), None) is None]
        nested = {inner for element in found for inner in element.iterdescendants(element.tag)}
        if not (found := [element for element in found if element not in nested]):
            if wanted != "text":
                names = dict.fromkeys(filter(None, map(local_name, root.iter())))
                raise StudyError(f"corpus.text: {path} has no <{wanted}>. {suggest(wanted, names)}")
            note = "The whole file is one text. Name the element of each text in corpus.text"
            return [{"text": layout.text(root)}], Note(note)
        texts = set(found)

        @cache
        def fields(element: Any) -> dict[str, str]:
            """Its attributes, its plain children and those of what holds it. The nearest win."""
            parent, name = element.getparent(), local_name(element)
            own = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
            if element not in texts:
                own |= _header(element) if is_tei else _leaves(element, texts)
            outer = {} if parent is None else fields(parent)
            above = f"{local_name(parent)}." if parent is not None else name
            return {above * (key in own) + key: value for key, value in outer.items()} | own

        rows = [fields(e) | _take_labels(e) | {"text": layout.text(e)} for e in found]
        check_shape(path, len(rows), len({name for row in rows for name in row}))
    return rows, Note(f"Each element <{wanted}> is a text")


def _take_labels(element: Any) -> dict[str, str]:
    """Who spoke, and when, where that stands among a text's paragraphs. Takes them out of it."""
    labels = {}
    if not (element.text or "").strip():
        for child in element:
            if local_name(child).casefold() in _LABELS and not (child.tail or "").strip():
                labels[local_name(child)] = " ".join(" ".join(child.itertext()).split())
                child.clear()
    return labels


def _leaves(element: Any, texts: set[Any]) -> dict[str, str]:
    leaves: dict[str, list[str]] = {}
    for child in element:
        if not len(child) and child not in texts and local_name(child) and child.text:
            leaves.setdefault(local_name(child), []).append(child.text.strip())
    return {name: "; ".join(values) for name, values in leaves.items()}


def _header(element: Any) -> dict[str, str]:
    fields = {}
    for name, places in _TEI_FIELDS.items():
        found = (element.find(f"{{*}}teiHeader//{{*}}{place}") for place in places)
        if (field := next((x for x in found if x is not None), None)) is not None:
            fields[name] = field.get("when") or " ".join(" ".join(field.itertext()).split())
    return fields


def _tidy_tei(root: Any) -> None:
    """Keep the corrected, regular or full form of each `choice`, and end each line of verse."""
    for choice in root.iter("{*}choice"):
        for form in choice.findall("{*}*"):
            if local_name(form) in ("sic", "orig", "abbr"):
                form.clear()
    for line in root.iter("{*}l", "{*}cell", "{*}s", "{*}w"):
        line.tail = " " * (line.get("join") != "right") + (line.tail or "").strip(" \n\t")
