# %% tags=["parameters"]
results = "results"
folder = "results/reports/topics/compounds/stm/k15"
vocabulary = "compounds"
model = "stm"
k = "15"
labels = "config/labels.yaml"
settings = {}

# %%
from pathlib import Path

import pandas as pd

from topicgrid.exports.names import with_names
from topicgrid.exports.spreadsheets import write_csv
from topicgrid.plots.effects import MAX_CONTRASTS, plot_contrasts, plot_effect
from topicgrid.plots.robustness import plot_survival
from topicgrid.plots.topics import plot_correlations, plot_prevalence
from topicgrid.reports import sentences
from topicgrid.reports.blocks import bullets, folded, heading, link, paragraph, show, table, tag
from topicgrid.reports.codebook_section import codebook_section
from topicgrid.reports.effect_sentences import effect_summary, theme_sentences
from topicgrid.reports.figures import Figures
from topicgrid.reports.methods import methods_paragraph
from topicgrid.reports.names import model_name
from topicgrid.reports.references import as_bibtex
from topicgrid.reports.topic_page import (
    DOTS,
    contrast_table,
    topic_link,
    trend_table,
    write_topic_pages,
)
from topicgrid.reports.wording_section import wording_findings
from topicgrid.study.findings import Findings
from topicgrid.study.results import Results
from topicgrid.topics.label_drafts import draft_labels, has_private_comments

MAX_PANELS = 16
MAX_FIGURES = 2  # of one effect's contrasts
figure = Figures(folder)
files = Results(results, vocabulary=vocabulary, model=model, k=k)
findings = Findings(files, labels, settings.get("reading"), settings.get("checked"))
names = findings.labels
topics = findings.topics.loc[names.index]
links = pd.Series({topic: topic_link(findings, topic) for topic in findings.topics.index})
tables = Path(folder, "tables")
tables.mkdir(parents=True, exist_ok=True)
write_csv(findings.topics.drop(columns="automatic").reset_index(), tables / "topics.csv")
for name in ("contrasts", "trends") if findings.questions else ():
    write_csv(with_names(getattr(findings, name), findings.topics), tables / f"{name}.csv")

# %%
columns = {
    "name": "Topic",
    "theme": "Theme",
    "prevalence": "Share",
    "words": "Words" if findings.language_terms else "Words (FREX)",
    "verdict": "Robustness",
}
if topics["theme"].isna().all():
    del columns["theme"]
show(
    heading(f"Findings: {model_name(files.fit_name)}", 1),
    bullets([*sentences.headline(findings), *wording_findings(findings)]),
    sentences.on_coding(findings),
    sentences.files_to_take(findings, settings.get("exports", ())),
    bullets(sentences.cautions(findings), "warnings"),
    folded(
        f"A new {labels}, with all your entries and the closest topics filled in. Read them first.",
        tag(
            "pre",
            draft_labels(
                findings.entries, findings.key, findings.leading_words, labels, findings.categories
            ),
        ),
    )
    if findings.unplaced and not has_private_comments(findings.entries)
    else "",
)
for name in findings.questions:
    opening, clear, caveat, unsure = effect_summary(findings, name)
    formula = findings.questions[name]["formula"]
    is_ambiguous = (
        sum(q["vary"] == findings.questions[name]["vary"] for q in findings.questions.values()) > 1
    )
    show(heading(f"The effect “{name}”, with {formula}" if is_ambiguous else f"By {name}", 3))
    show(bullets(theme_sentences(findings, name)))
    for text, lines in (opening, clear), (caveat, unsure):
        show(paragraph(text) if text else "", bullets(lines))
show(
    heading("Topics"),
    paragraph(
        "Each topic below has a page: read its documents before you name it. Name, group and hide "
        "topics in ",
        link("the explorer", "explore.html"),
        f", which saves {labels}. ",
        link("This table as CSV.", "tables/topics.csv"),
    ),
    table(
        topics.assign(name=links).sort_values("prevalence", ascending=False),
        columns,
        {"prevalence": ".1%"},
    ),
    figure(
        plot_prevalence(topics["prevalence"], names),
        "prevalence",
        "The share of the average document that each topic makes up.",
    ),
)
if any(label.hide for label in findings.placed.values()):
    show(paragraph(f"Hidden topics make up the other {1 - topics['prevalence'].sum():.1%}."))
show(*codebook_section(findings, links))

# %%
if themes := findings.themes:
    rows = [
        (theme, str(parts)[1:-1], topics["prevalence"][parts].sum())
        for theme, parts in themes.items()
    ]
    show(
        heading("Themes"),
        table(pd.DataFrame(rows, columns=["theme", "topics", "share"]), formats={"share": ".1%"}),
    )
    for name in ("theme_effects", "theme_contrasts", "theme_trends"):
        write_csv(findings[name], tables / f"{name}.csv")
    curves, observed = (
        findings[f"theme_{name}"].rename(columns={"theme": "topic"})
        for name in ("effects", "observed")
    )
    for i, (name, question) in enumerate(findings.questions.items(), 1):
        plot = plot_effect(
            findings.curves(name, curves),
            question["vary"],
            {theme: theme for theme in themes},
            observed.query("effect == @name"),
        )
        show(
            figure(
                plot,
                f"themes_{i}",
                f"Each theme's expected share by {name}, with 95% intervals. {DOTS}",
            )
        )
    if findings.questions:
        show(
            trend_table(findings.judged_themes("theme_trends")),
            contrast_table(findings.judged_themes("theme_contrasts")),
        )

# %%
for i, (name, question) in enumerate(findings.questions.items(), 1):
    contrasts = findings.contrasts.query("effect == @name")
    trends = findings.trends.query("effect == @name")
    clearest = trends["topic"].unique()[:MAX_PANELS]
    # In the order of the levels, twelve to a figure.
    ordered = findings["contrasts"].query("effect == @name and topic in @names.index")
    number = (
        ordered.groupby(["covariate", "level", "reference"], sort=False).ngroup() // MAX_CONTRASTS
    )
    forests = [
        figure(
            plot_contrasts(rows, dict(names)),
            f"contrasts_{i}" + f"_{part + 1}" * bool(part),
            "Each panel is one contrast, for every topic, on its own scale. A point is filled if "
            "its interval leaves out zero. By chance alone one in twenty does, so a filled point "
            "need not count as clear."
            + " Further contrasts are in the table."
            * (part + 1 == MAX_FIGURES <= number.max()),
        )
        for part, rows in ordered[number < MAX_FIGURES].groupby(number)
    ]
    show(
        heading(f"Effect: {name}"),
        paragraph(f"The formula is {question['formula']}. {question['note']}"),
        figure(
            plot_effect(
                findings.curves(name, findings["effects"].query("topic in @clearest")),
                question["vary"],
                dict(names),
                findings["observed"].query("effect == @name"),
            ),
            f"effect_{i}",
            "The expected share of a topic, with 95% intervals"
            + (f", for the {MAX_PANELS} clearest." if len(names) > MAX_PANELS else ".")
            + f" {DOTS}" * (question["vary"] != question["categories"]),
        ),
        folded(
            "Every topic: one test of its whole curve, or of all levels",
            trend_table(trends.assign(name=trends["topic"].map(links))),
        ),
        *forests,
        folded(
            "Every contrast", contrast_table(contrasts.assign(name=contrasts["topic"].map(links)))
        ),
    )

# %%
if len(findings["robustness"]):
    show(
        heading("Robustness"),
        figure(
            plot_survival(findings["robustness"], names),
            "robustness",
            "What becomes of each topic in the other fits. It recurs if one topic there matches it "
            "well beyond chance, splits if several do together, and merges if its match is closer "
            "to another topic. Fits with a smaller K cannot hold them all, and do not count "
            "towards the verdict.",
        ),
    )
pairs = (
    findings["correlations"].query("topic < other and correlation > 0").nlargest(100, "correlation")
)
pairs = pairs.assign(topic=pairs["topic"].map(links), other=pairs["other"].map(links))
show(
    heading("Related topics"),
    figure(
        plot_correlations(findings["correlations"], names),
        "correlations",
        "Blue topics share documents and red ones avoid each other. Shares add up to one, so a "
        "little red is to be expected.",
    ),
    folded(
        "The pairs that go together most", table(pairs.drop(columns="category", errors="ignore"))
    ),
)
for pattern, rows in findings["word_mass"].groupby("pattern", sort=False):
    rows = rows.assign(topic=rows["topic"].map(links))[["topic", "mass", "words"]]
    show(heading(f"Words of interest: {pattern}", 3), table(rows, formats={"mass": ".2%"}))

# %%
text, references = methods_paragraph(findings)
show(heading("Methods"), *map(paragraph, text.split("\n\n")), bullets(references, "plain"))
(tables / "methods.txt").write_text("\n\n".join([text, *references]) + "\n", encoding="utf-8")
(tables / "references.bib").write_text(as_bibtex(references), encoding="utf-8")
write_topic_pages(findings, folder)
