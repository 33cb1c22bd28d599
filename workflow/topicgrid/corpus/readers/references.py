"""Bibliographies with a tag before each field: RIS, and Web of Science's plain text."""

import re

_OPENING = re.compile(r"FN .*\nVR |(?:.*\n){0,6}TY  - ")
_END = re.compile(r"(?m)^ER(?:  -)? *$")
_FIELD = re.compile(r"(?m)^([A-Z][A-Z0-9])(?:  -)? (.*(?:\n(?![A-Z][A-Z0-9](?:  -| |$)).+)*)")
_LISTS = ("AU", "AF", "CR", "C1")  # Each of their lines is an entry.


def find_references(text: str, wanted: str) -> list[dict[str, str]]:
    """A column for each tag. The `text` is the tag `wanted`, or else the abstract."""
    if not (_OPENING.match(text[:5000]) and _END.search(text)):
        return []
    rows = []
    for record in _END.split(text)[:-1]:
        fields: dict[str, list[str]] = {}
        for tag, value in _FIELD.findall(record):
            entries = value.splitlines() if tag in _LISTS else [value]
            fields.setdefault(tag, []).extend(" ".join(entry.split()) for entry in entries)
        row = {tag: "; ".join(values) for tag, values in fields.items() if tag not in ("FN", "VR")}
        tags = ("AB", "N2") if wanted == "text" else (wanted.upper(),)
        rows.append({"text": next((row.pop(tag) for tag in tags if tag in row), "")} | row)
    return rows
