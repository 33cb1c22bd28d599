"""What a model found, in words."""

from collections.abc import Container, Iterator
from typing import Any

import pandas as pd
from markupsafe import Markup

from topicgrid.core.storage import read_json
from topicgrid.embeddings.settings import SHORT_WORDS
from topicgrid.reports.blocks import join, link, link_between, paragraph
from topicgrid.reports.codebook_section import codebook_cautions
from topicgrid.reports.names import counted, listed
from topicgrid.study.findings import Findings
from topicgrid.topics.label_drafts import is_proposal
from topicgrid.topics.labels import Match

_TRANSLATE = "Translate the texts, or study one language at a time with languages.keep."
_OTHER_ENCODER = "Check that the encoder knows these languages."


def verdict_sentence(topic: Any) -> str:
    """From a row of `Findings.topics`."""
    return {
        "like noise": "Its words go together no more than those of topics fitted to shuffled "
        "words, so it may be an accident of the fit.",
        "weak": "Its words go together only a little more than those of topics fitted to shuffled "
        f"words. It recurs or splits in {topic.found} of {topic.tested} comparable fits.",
        "untested": "The study has no comparable fit to test it against.",
    }.get(
        topic.verdict,
        f"It is {topic.verdict}: it recurs or splits in {topic.found} of {topic.tested} "
        "comparable fits.",
    )


def headline(findings: Findings) -> list[str]:
    """The largest topics, and how many are robust."""
    topics, labels = findings.topics.loc[findings.labels.index], findings.labels
    largest = topics["prevalence"].nlargest(3).items()
    verdicts = topics["verdict"].value_counts()
    tested = findings.topics["tested"].max()
    shown = " shown" * (len(topics) < len(findings.topics))
    meanings = {
        "robust": "A robust topic comes back in at least three quarters of the other fits with "
        f"at least as many topics, of which this study has {tested}."
        + " That one test is weak: add a larger K or another family."
        * bool(tested == 1),
        "fragile": "A fragile one comes back in fewer than three quarters of such fits.",
        "weak": "A weak one holds together only a little better than topics of shuffled words.",
        "like noise": "One like noise holds together no better than topics of shuffled words.",
    }
    lines = [
        f"The largest topics{shown} are "
        + "; ".join(f"“{labels[t]}” ({share:.0%})" for t, share in largest)
        + ".",
        f"Of {len(topics)} topics{shown}, "
        + ", ".join(f"{n} {'is' if n == 1 else 'are'} {verdict}" for verdict, n in verdicts.items())
        + ". "
        + " ".join(meanings[verdict] for verdict in meanings if verdict in verdicts),
    ]
    if findings.themes:
        sizes = {name: topics["prevalence"][parts].sum() for name, parts in findings.themes.items()}
        themes = (
            f"“{name}” ({sizes[name]:.0%})" for name in sorted(sizes, key=lambda name: -sizes[name])
        )
        lines.insert(1, f"Your themes make up this much of the text: {listed(themes)}.")
    return lines


def on_coding(findings: Findings) -> Markup:
    """Where the figures to cite are, if people have coded a sample or ought to."""
    if findings.coding and not findings.coding["obstacle"]:
        page = findings.results.at(report="coding").report["page"]
        return paragraph(
            "The figures on this page are the model's alone. For the categories that people have "
            "coded, cite ",
            link_between("the corrected ones", findings.results.explorer, page),
            ".",
        )
    if not findings.categories:
        return Markup()
    return paragraph(
        "These figures are the model's guess at your categories. Cite them only once a coded "
        "sample has corrected them: see docs/coding.md."
    )


def files_to_take(findings: Findings, exports: Container[str]) -> Markup:
    """Links from the model's report to what goes into a paper."""
    results = findings.results
    links = [
        link("the methods", "tables/methods.txt"),
        link("their references as BibTeX", "tables/references.bib"),
    ]
    links += [link("the contrasts", "tables/contrasts.csv")] * bool(findings.questions)
    if "excel" in exports:
        links.append(
            link_between("all tables as a workbook", results.explorer, results.excel["workbook"])
        )
    return paragraph(
        link("Explore and name the topics", "explore.html"),
        ". For a paper, take ",
        join(links, ", "),
        ".",
    )


def cautions(findings: Findings) -> list[str]:
    """What a reader must know before trusting the rest."""
    own = [entry for entry in findings.unplaced if entry.model == findings.key]
    lines = [unplaced_sentence(entry, findings) for entry in own]
    if others := sorted({entry.model for entry in findings.unplaced} - {findings.key}):
        lines.append(
            f"Your labels are for {' and '.join(others)}, and were not applied to this model. "
            "Its labels_draft.yaml proposes those that fit one of its topics."
        )
    if moved := [str(topic) for topic, label in findings.placed.items() if is_proposal(label)]:
        lines.append(
            f"The labels and themes of these topics are unconfirmed proposals: {', '.join(moved)}. "
            f"Read each topic, then delete its line “proposed from …” in {findings.label_file}."
        )
    lines += [
        f"The theme “{theme}” has no share or effects here, because one of its entries was not "
        "applied. Place that entry or delete it."
        for theme in findings.incomplete_themes
    ]
    if not findings.fit["converged"]:
        lines.append(f"The fit did not converge in {findings.fit['iterations']} iterations.")
    if findings.topics["verdict"].isin(["like noise", "weak"]).all():
        lines.append(
            "No topic can safely be told from noise. The corpus may be too small, or its documents "
            "too short: the vocabulary report shows how much text was fitted."
        )
    return [*lines, *codebook_cautions(findings), *_doubts_about_topics(findings)]


def _doubts_about_topics(findings: Findings) -> Iterator[str]:
    is_meaning = findings.fit["extra"]["shares_from"] == "meaning"
    if n := findings.topics["language"].count():
        yield (
            f"The corpus has several languages, and {n} of the {len(findings.topics)} topics are "
            "all but absent from one of them. This model cannot show that two languages share a "
            "theme, so differences that follow from the mix of languages are not given as "
            "findings. " + (_OTHER_ENCODER if is_meaning else _TRANSLATE)
        )
    size = read_json(findings.results.corpus["totals"])
    models = pd.read_parquet(findings.results.selection["models"])
    is_short = size["n_words"] < SHORT_WORDS * size["n_documents"]
    if (is_short or n) and not (models["shares_from"] == "meaning").any():
        yield (
            f"{'These documents are short' if is_short else 'With several languages'}"
            f"{', so' if is_short else ','} topics by meaning are likely to be better than topics "
            "of counted words. Add the family “embedding” under “models”: see docs/embeddings.md."
        )
    n_documents = pd.read_parquet(findings.results.corpus["flow"])["kept"].iloc[-1]
    if n := n_documents - findings.topics["n_dominated"].sum():
        yield (
            f"{counted(n, 'document')} ({n / n_documents:.1%}) had no word left in this "
            "vocabulary. Shares and effects describe the others."
        )
    pairs = findings["correlations"].query("topic < other")
    for kind, claim in (
        ("near_identical", "have nearly the same words"),
        ("inseparable", "have different words, but the same documents"),
    ):
        if listed := [f"{row.topic} and {row.other}" for row in pairs[pairs[kind]].itertuples()]:
            more = f" and {len(listed) - 20} more pairs" * (len(listed) > 20)
            yield (
                f"These topics {claim}: {', '.join(listed[:20])}{more}. Read them together, and "
                "give them one theme in your label file if they mean the same."
            )


def unplaced_sentence(entry: Match, findings: Findings) -> str:
    """Why a label was not applied, and where it might go."""
    name = entry.label.label or entry.label.theme or "hide"
    opening = f"“{name}”, written for {entry.origin}, was not applied: "
    cause = "no topic of that number has those words now."
    if isinstance(entry.topic, str):
        opening = f"“{name}”, kept as {entry.origin}, was not applied: "
        cause = "it waits for you to give it to a topic or delete it."
    if not entry.label.words:
        return opening + "it has no `words` to tie it to a topic. Start from labels_draft.yaml."
    if entry.closest is None:
        return opening + "no topic here has any of its words."
    return opening + (
        f"{cause} The closest is topic {entry.closest} "
        f"({', '.join(findings.leading_words[entry.closest][:5])}), with {entry.overlap:.0%} of "
        "its words."
    )
