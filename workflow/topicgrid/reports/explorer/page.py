"""The explorer: one page that holds its script and all its data."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from topicgrid.core.storage import read_json
from topicgrid.reports.blocks import heading, join, link, paragraph, tag
from topicgrid.reports.explorer.texts import describe_texts
from topicgrid.reports.explorer.topics import describe_topics
from topicgrid.reports.names import counted, model_name
from topicgrid.reports.pages import ASSETS, NEEDS_SCRIPT, write_page
from topicgrid.study.findings import Findings
from topicgrid.study.label_files import read_labels
from topicgrid.study.model_files import ModelFiles
from topicgrid.topics.label_drafts import draft_labels, has_private_comments, proposed_topics
from topicgrid.topics.labels import FORMAT_VERSION


def write_explorer(path: str | Path, findings: Findings, columns: Sequence[str]) -> None:
    """`columns` are those that may be shown, and filtered by."""
    files = ModelFiles(findings.results)
    beta, corpus = files.beta(), files.corpus()
    study: dict[str, Any] = {"model": findings.key, "labels": _labels(findings)}
    study |= describe_topics(findings, beta) | describe_texts(findings, corpus, beta, columns)
    proposed = proposed_topics(findings.entries, findings.key, findings.leading_words)
    for topic in study["topics"]:
        topic["is_proposed"] = topic["number"] in proposed
    data = json.dumps(study, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")  # So that no text can end its element.
    contents = _contents(len(study["documents"]), len(corpus.placement.originals.ids))
    blocks = [
        tag("style", Markup((ASSETS / "explorer.css").read_text(encoding="utf-8"))),
        heading(f"Explore {model_name(findings.results.fit_name)}", 1),
        paragraph(
            contents, " ", link("This model's report", "index.html"), " has all tables and figures."
        ),
        NEEDS_SCRIPT,
        tag("div", id="explorer"),
        tag("script", Markup(data), type="application/json", id="study"),
    ]
    home = Path(os.path.relpath(findings.results.reports["index"], Path(findings.results.explorer)))
    write_page(path, join(blocks), home.as_posix(), ("storage.js", "explorer.js"))


def _labels(findings: Findings) -> dict[str, Any]:
    """The file that is offered for saving. A person's comments do not belong in a report."""
    path, is_private = findings.label_file, has_private_comments(findings.entries)
    entries = read_labels(path, with_comments=False) if is_private else findings.entries
    return {
        "path": path,
        "version": FORMAT_VERSION,
        "has_comments": is_private,
        "exists": Path(path).exists(),
        "is_shared": len(read_json(findings.results.selection["chosen"])) > 1,
        "draft": draft_labels(
            entries, findings.key, findings.leading_words, path, findings.categories
        ),
    }


def _contents(n: int, total: int) -> str:
    if not n:
        return "This page holds no texts."
    if n == total:
        return f"This page holds all the model's {counted(n, 'document')}, without copies."
    return (
        f"This page holds {n:,} of the model's {total:,} documents: each topic's top ones, other "
        "passages of their texts, and texts drawn at random. A search finds only these, so its "
        "count says little of the corpus. Topics' shares, words and curves are those of the whole."
    )
