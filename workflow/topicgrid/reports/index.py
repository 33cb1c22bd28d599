"""The way in to every report."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from topicgrid.reports.blocks import Link, bullets, heading, join, link_between, paragraph
from topicgrid.reports.catalogue import BACKGROUND, FINDINGS, VALIDATION, Report
from topicgrid.reports.names import model_name
from topicgrid.reports.pages import write_page
from topicgrid.study.results import Results, model_key


def write_index(
    path: Path,
    results: Results,
    reports: Iterable[Report],
    chosen: list[dict[str, Any]],
    raters: Sequence[str] = (),
    coders: Sequence[str] = (),
) -> None:
    """Link to the reports, to each rater's form for each chosen model, and to the coders'."""

    def link_to(text: str, page: str) -> Link:
        return link_between(text, results.reports, page)

    def entries(report: Report) -> Iterator[list[Any]]:
        if not report.per_model:
            yield [link_to(report.title, report.page(results)), f": {report.summary}"]
        for model in chosen if report.per_model else ():
            name, page = model_name(model), report.page(results.at(**model))
            if report.title:
                yield [link_to(f"{report.title}, {name}", page), f": {report.summary}"]
            else:
                explorer = results.at(**model).explorer["page"]
                yield [
                    link_to(name, page),
                    f". {model['reason']} ",
                    link_to("Explore and name its topics", explorer),
                    ".",
                ]

    sections: dict[str, list[list[Any]]] = {FINDINGS: [], BACKGROUND: [], VALIDATION: []}
    for model in chosen:
        for rater in raters:
            form = results.at(**model, rater=rater).forms["form"]
            sections[VALIDATION].append(
                [link_to(f"The form for {rater} on {model_key(model)}", form)]
            )
    for coder in coders:
        form, sheet = results.at(coder=coder).coding_forms.files().values()
        either = link_to(f"The coding form for {coder}", form), link_to("a spreadsheet", sheet)
        sections[VALIDATION].append([either[0], ", or the same as ", either[1]])
    for report in reports:
        sections.setdefault(report.section, []).extend(entries(report))
    blocks = [
        heading("Reports", 1),
        paragraph("Start with the topics. The other reports show the choices behind them."),
    ]
    for title, listed in sections.items():
        if listed:
            items = (join(entry, "") for entry in listed)
            blocks += [
                heading(title, 3),
                bullets(items, "findings" if title == FINDINGS else "plain"),
            ]
    write_page(path, join(blocks))
