"""One topic's page: its words, documents, effects and robustness."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from topicgrid.core.processes import process_map
from topicgrid.plots.robustness import plot_topic_effects
from topicgrid.plots.style import adopt_style, current_style
from topicgrid.reports import sentences
from topicgrid.reports.blocks import (
    P_VALUE,
    Link,
    bullets,
    folded,
    heading,
    join,
    link,
    paragraph,
    quotation,
    table,
)
from topicgrid.reports.effect_sentences import topic_sentences
from topicgrid.reports.figures import Figures
from topicgrid.reports.marking import highlight_words, word_pattern
from topicgrid.reports.names import counted
from topicgrid.reports.pages import write_page
from topicgrid.reports.wording_section import wording_section
from topicgrid.study.findings import Findings
from topicgrid.topics.specifications import CONTRAST
from topicgrid.topics.terms import is_hidden

MEASURE_NAMES = {
    "relevance": "Frequent and distinctive",
    "prob": "Most probable",
    "frex": "Frequent and exclusive (FREX)",
    "score": "Score",
    "lift": "Rare elsewhere (lift)",
}
DOTS = "Dots along a curve are each period's observed mean, not adjusted for anything."
_MARKED_WORDS = 25


def topic_link(findings: Findings, topic: int, prefix: str = "topics/") -> Link | str:
    """To its page, if it is not hidden."""
    if topic not in findings.labels:
        is_absent = topic in findings.categories and findings.topics.at[topic, "is_absent"]
        return (
            f"{topic}: {findings.categories[topic]} (absent)" if is_absent else f"{topic} (hidden)"
        )
    return link(findings.labels[topic], f"{prefix}{topic}.html")


def write_topic_pages(findings: Findings, folder: str | Path) -> None:
    """Every topic's page, in as many processes as Snakemake gives the job threads."""
    write = partial(_write_in_style, current_style(), findings, folder)
    topics = list(findings.labels.index)
    for topic in topics[:1]:  # This loads the tables, which the other processes are then sent.
        write(topic)
    process_map(write, topics[1:], int(os.environ.get("OMP_NUM_THREADS", 1)))


def _write_in_style(
    style: dict[str, Any], findings: Findings, folder: str | Path, topic: int
) -> None:
    adopt_style(style)
    write_topic_page(findings, topic, folder)


def topic_summary(findings: Findings, topic: int) -> list[str]:
    """Its size, its robustness and, unless it is hidden, its effects."""
    row, effects = (
        findings.topics.loc[topic],
        findings.questions if topic in findings.labels else {},
    )
    return [
        f"It makes up {row.prevalence:.1%} of the average document, and is the main topic of "
        f"{counted(row.n_dominated, 'document')}.",
        sentences.verdict_sentence(row),
        *(line for name in effects for line in topic_sentences(findings, name, topic)),
    ]


def write_topic_page(findings: Findings, topic: int, folder: str | Path) -> None:
    """`folder`/topics/N.html."""
    contrasts = findings.contrasts.query("topic == @topic").drop_duplicates("effect")
    others = [t for t in (topic - 1, topic + 1) if t in findings.labels]
    blocks = [
        heading(f"Topic {findings.labels[topic]}", 1),
        paragraph(
            join(
                [
                    link("All topics", "../index.html"),
                    Markup('<a href="../explore.html#topic={}">In the explorer</a>').format(topic),
                    *(topic_link(findings, t, "") for t in others),
                ],
                " · ",
            )
        ),
        bullets(topic_summary(findings, topic)),
        *_words(findings, topic),
        *wording_section(findings, topic, Figures(folder, "../")),
        *(_documents(findings, topic) if findings.reading.show_texts else ()),
        *_effects(findings, topic, contrasts, Figures(folder, "../")),
        *_robustness(findings, topic),
    ]
    report = findings.results.at(report="topics").model_report
    home = os.path.relpath(findings.results.reports["index"], Path(report, "topics"))
    write_page(Path(folder, "topics", f"{topic}.html"), join(blocks), Path(home).as_posix())


def word_lists(
    findings: Findings, topic: int, measures: Iterable[str] = MEASURE_NAMES
) -> dict[str, list[str]]:
    """Its leading words, under the name of each measure and each language."""
    terms = findings.terms[findings.terms["topic"] == topic]
    lists = {MEASURE_NAMES[key]: terms["token"][terms["measure"] == key] for key in measures}
    for language, own in findings.language_terms.items():
        lists[f"In the language {language}"] = own["token"][own["topic"] == topic]
    n = findings.reading.n_words
    return {name: words[:n].tolist() for name, words in lists.items() if len(words)}


def _words(findings: Findings, topic: int) -> Iterator[Markup]:
    phrases, reading = findings.of_topic("phrases", topic)["phrase"], findings.reading
    phrases = phrases[~is_hidden(phrases, reading.hide_words)][: reading.n_words]
    lists = word_lists(findings, topic) | {"Phrases": phrases.tolist()}
    rows = [(name, ", ".join(words)) for name, words in lists.items() if words]
    yield heading("Words")
    yield table(pd.DataFrame(rows, columns=["measure", "words"]))
    related = findings.of_topic("correlations", topic).nlargest(3, "correlation")
    links = [
        join([topic_link(findings, r.other, ""), f" (r = {r.correlation:.2f})"], "")
        for r in related.query("correlation > 0.05").itertuples()
    ]
    if links:
        yield paragraph("It goes together with ", join(links, "; "), ".")


def _documents(findings: Findings, topic: int) -> Iterator[Markup]:
    terms = findings.of_topic("terms", topic)
    leading = terms[terms["measure"].isin(["score", "frex"]) & (terms["rank"] <= _MARKED_WORDS)]
    pattern = word_pattern(leading["token"], findings.vocabulary["settings"]["normalize"] != "none")
    documents = findings.of_topic("documents", topic)

    def quote(rows: pd.DataFrame, length: int) -> Iterator[Markup]:
        for row in rows.itertuples():
            group = f"{row.group} · " if row.selection == "group" else ""
            source = f"{group}{row.document_id} · {row.theta:.0%} this topic"
            yield quotation(
                highlight_words(findings.texts[row.document_id], pattern, length), source
            )

    yield heading("Documents")
    yield paragraph("Those with the largest share of this topic. Its leading words are marked.")
    yield from quote(documents[documents["selection"] == "top"], 900)
    sample = quote(documents[documents["selection"] == "sample"], 700)
    yield folded("A random sample of the documents in which it is the largest topic", *sample)
    for by, rows in documents[documents["selection"] == "group"].groupby("by", sort=False):
        yield folded(f"The top document by {by}", *quote(rows, 500))


def _effects(
    findings: Findings, topic: int, contrasts: pd.DataFrame, figure: Figures
) -> Iterator[Markup]:
    if contrasts.empty:
        return
    curves, observed, specifications = (
        findings.of_topic(name, topic) for name in ("effects", "observed", "specifications")
    )
    panels = [
        (
            findings.curves(name, curves),
            question["vary"],
            observed[observed["effect"] == name],
            specifications.merge(contrasts.loc[contrasts["effect"] == name, CONTRAST]),
        )
        for name, question in findings.questions.items()
    ]
    dots = f" {DOTS}" * any(q["vary"] != q["categories"] for q in findings.questions.values())
    yield heading("Effects")
    yield figure(
        plot_topic_effects(panels),
        f"topic_{topic}",
        f"Left: the expected share of this topic, with 95% intervals.{dots} Right: the "
        "specification curve of its clearest contrast, which is named above it, in the chosen "
        "model (orange) and in each other fit that finds the topic. A clear difference is robust "
        "if they lie on its side of zero.",
    )
    yield trend_table(findings.trends.query("topic == @topic"))
    yield contrast_table(findings.contrasts.query("topic == @topic"))


def contrast_table(contrasts: pd.DataFrame) -> Markup:
    """Rows of `Findings.contrasts`, in percentage points. A `name` or `theme` comes first."""
    numbers = [c for c in ("estimate", "low", "high", "uncorrected") if c in contrasts]
    points = contrasts.assign(**{c: 100 * contrasts[c] for c in numbers})
    headers = {
        "name": "Topic",
        "theme": "Theme",
        **({} if "topic" in contrasts else {"category": "Category"}),
        **({"effect": "Effect"} if contrasts["effect"].nunique() > 1 else {}),
        "covariate": "Covariate",
        "level": "Level",
        "reference": "Against",
        "estimate": "Points",
        "low": "Low",
        "high": "High",
        "p_value": "p",
        "is_finding": "Clear",
        "uncorrected": "The model alone",
        "found": "Other fits",
        "same_sign": "Same sign",
    }
    formats = dict.fromkeys(numbers, "+.1f") | {"p_value": P_VALUE}
    return table(points, {c: name for c, name in headers.items() if c in points}, formats)


def trend_table(trends: pd.DataFrame) -> Markup:
    """Rows of `Findings.trends`. A `name` or `theme` comes first."""
    headers = {
        "name": "Topic",
        "theme": "Theme",
        **({} if "topic" in trends else {"category": "Category"}),
        **({"effect": "Effect"} if trends["effect"].nunique() > 1 else {}),
        "covariate": "Covariate",
        "peak": "Highest at",
        "peak_share": "Share there",
        "trough": "Lowest at",
        "trough_share": "Share there ",
        "p_value": "p",
        "is_finding": "Clear",
    }
    formats = dict.fromkeys(["peak_share", "trough_share"], ".1%") | {"p_value": P_VALUE}
    return table(trends, {c: name for c, name in headers.items() if c in trends}, formats)


def _robustness(findings: Findings, topic: int) -> Iterator[Markup]:
    row, matches = findings.topics.loc[topic], findings.of_topic("robustness", topic)
    yield heading("Robustness")
    yield paragraph(
        f"Its cohesion is {row.cohesion:.1f}; comparable topics of shuffled words reach "
        f"{row.baseline:.1f}. Below is its best match in each other fit. Similarity runs from 0 "
        "to 1, and Chance is what a typical topic of shuffled words reaches. Start 0 is this model "
        "fitted again to a sample of the documents."
    )
    shown = matches.assign(topics=[", ".join(map(str, parts)) for parts in matches["parts"]])
    columns = ["vocabulary", "model", "k", "start", "status", "topics", "similarity", "chance"]
    yield table(shown[columns], formats={"similarity": ".2f", "chance": ".2f"})
