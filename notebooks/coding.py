# %% tags=["parameters"]
results = "results"
folder = "results/reports/coding"

# %%
from pathlib import Path

import pandas as pd

from topicgrid.core.storage import read_json
from topicgrid.exports.spreadsheets import write_csv
from topicgrid.plots.coding import plot_confusion, plot_shares
from topicgrid.plots.effects import plot_effect
from topicgrid.reports import coding_sentences as sentences
from topicgrid.reports.blocks import (
    bullets,
    folded,
    heading,
    join,
    link,
    link_between,
    paragraph,
    show,
    table,
)
from topicgrid.reports.effect_sentences import sample_of
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import model_name
from topicgrid.reports.references import cited
from topicgrid.reports.topic_page import contrast_table, trend_table
from topicgrid.study.findings import effect_curves
from topicgrid.study.results import Results

MAX_PANELS, MAX_CELLS = 24, 60
figure, files = Figures(folder), Results(results)
summary, questions = read_json(files.coding["summary"]), read_json(files.corpus["effects"])
NAMES = "prevalence", "effects", "contrasts", "trends", "accuracy", "confusion", "agreement", "plan"
tables = {name: pd.read_parquet(files.coding[name]) for name in NAMES}
prevalence, effects, contrasts, trends, accuracy, confusion, agreement, plan = tables.values()
saved = Path(folder, "tables")
saved.mkdir(parents=True, exist_ok=True)
for name, rows in tables.items():
    write_csv(rows, saved / f"{name}.csv")
is_corrected = not summary["obstacle"]
model_page = files.at(report="topics", **summary["fit"]).model_report["page"]

# %%
show(
    heading("The categories, as people would have coded them", 1),
    bullets(sentences.headline(summary, prevalence, agreement)),
    bullets(sentences.cautions(summary, agreement), "warnings"),
    paragraph(
        "The model is ",
        link_between(model_name(summary["fit"]), files.at(report="coding").report, model_page),
        ".",
    ),
)
for name, question in questions.items() if is_corrected else ():
    lines = sentences.effect_lines(name, question, trends, contrasts)
    nothing = paragraph(sentences.no_finding(name, question, contrasts))
    show(heading(f"By {name}", 3), bullets(lines) or nothing)

# %%
if is_corrected:
    shares = {"estimate": "Share", "low": "Low", "high": "High", "uncorrected": "The model alone"}
    show(
        heading("Shares"),
        figure(
            plot_shares(prevalence),
            "shares",
            "A dot is the share of this corpus that the coders would put in the category, and its "
            "line a 95% interval. A cross is what the model gave before the correction."
            + " Documents are weighted as in the effects."
            * summary["is_weighted"],
        ),
        table(
            prevalence,
            {
                "category": "Category",
                **shares,
                "n_coded": "Texts in the sample",
                "gain": "Each code is worth",
            },
            dict.fromkeys(shares, ".1%") | {"n_coded": "g", "gain": ".1f"},
        ),
        paragraph(
            "A text counts half where two coders disagree. If each code is worth 2, coding without "
            "the model would need twice as many for this precision."
        ),
    )

# %%
for i, (name, question) in enumerate(questions.items() if is_corrected else (), 1):
    own = trends.query("effect == @name").sort_values("p_value")
    curves = effects.rename(columns={"category": "topic", "category_original": "category"})
    curves = curves[curves["topic"].isin(own["category"].unique()[:MAX_PANELS])]
    labels = {category: category for category in prevalence["category"]}
    show(
        heading(f"Effect: {name}"),
        paragraph(
            f"The formula is {question['formula']}. The intervals allow for the sample of codes, "
            f"and for chance among {sample_of(question)}."
            + " Where those are too few for an interval, no figure is given."
            * bool(curves["estimate"][curves["effect"] == name].isna().any())
        ),
        figure(
            plot_effect(effect_curves(curves, name, question), question["vary"], labels),
            f"effect_{i}",
            "The corrected share of a category, with 95% intervals"
            + f", for the {MAX_PANELS} clearest" * (len(labels) > MAX_PANELS)
            + ". Crosses and thin dotted lines are the model alone.",
        ),
        folded("Every category: one test of its whole curve, or of all levels", trend_table(own)),
        folded("Every contrast", contrast_table(contrasts.query("effect == @name"))),
    )

# %%
if is_corrected:
    scores = {"precision": "Precision", "recall": "Recall"}
    scores |= {f"trained_{key}": f"{name}, trained" for key, name in scores.items()}
    errors = confusion.query("category != guess and model > 0").sort_values(
        "model", ascending=False
    )
    show(
        heading("How well the model codes"),
        paragraph(
            "Precision is the share of the model's texts in a category that people put there too. "
            "Recall is the share of people's texts that the model found. Both are rough where few "
            "texts were coded so. “Trained” is the model with the codes of other documents. Where "
            "coders disagree, a text is split between their categories."
        ),
        table(
            accuracy,
            {"category": "Category", "n_coded": "Texts in the sample", **scores},
            dict.fromkeys(scores, ".0%") | {"n_coded": "g"},
        ),
        figure(
            plot_confusion(confusion, list(accuracy["category"])),
            "confusion",
            "Each row is the texts that people put in a category, by the category of their largest "
            "topic. Those off the diagonal are the model's errors.",
        )
        if len(accuracy) <= MAX_CELLS
        else "",
        folded(
            "Every confusion",
            table(
                errors,
                {"category": "People", "guess": "The model", "model": "Texts"},
                {"model": "g"},
            ),
        ),
    )
if len(agreement):
    show(
        heading("How well the coders agree"),
        paragraph(
            "Agreement is how often two coders made the same choice. Krippendorff's α is 0 if they "
            "agree by chance, and 1 if always. From 0.8 it is usually called reliable."
        ),
        table(
            agreement.fillna({"category": "All categories"}),
            {"category": "Category", "agreement": "Agreement", "alpha": "α"},
            {"alpha": ".2f", "agreement": ".0%"},
        ),
    )

# %%
if is_corrected:
    more = plan.assign(more=(plan["sample"] - summary["n_used"]).clip(0))
    more = more.pivot(index="category", columns="margin", values="more").iloc[:, ::-1]
    more = more.reindex(prevalence["category"]).rename(columns=lambda m: f"±{100 * m:g}")
    text = " ".join(sentences.coding_methods(summary, agreement, questions))
    (saved / "methods.txt").write_text("\n\n".join([text, *cited(text)]) + "\n", encoding="utf-8")
    show(
        heading("How many more to code"),
        paragraph(
            sentences.plan_sentence(summary, plan),
            " The table gives the further documents for each margin of a 95% interval, in "
            "percentage points. The codes that you have still count.",
        ),
        table(more),
        heading("Methods"),
        paragraph("The report on the model has this within its whole methods paragraph."),
        paragraph(text),
        bullets(cited(text), "plain"),
        paragraph(
            "As CSV: ", join((link(name, f"tables/{name}.csv") for name in NAMES), ", "), "."
        ),
    )
