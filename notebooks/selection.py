# %% tags=["parameters"]
results = "results"
folder = "results/reports/selection"

# %%
import pandas as pd

from topicgrid.core.storage import read_json
from topicgrid.plots import selection as plots
from topicgrid.reports.blocks import bullets, heading, join, link_between, paragraph, show, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import model_name
from topicgrid.study.results import Results, model_key

figure, files = Figures(folder), Results(results)
models, topics, flows = (
    pd.read_parquet(files.selection[name]) for name in ("models", "topics", "flows")
)
chosen = read_json(files.selection["chosen"])
models["chosen"] = [model_key(row) in map(model_key, chosen) for row in models.to_dict("records")]


def report_on(model):
    page = files.at(report="topics", **model).model_report["page"]
    return link_between(model_name(model), files.at(report="selection").report, page)


# %%
show(
    heading("Choosing a model", 1),
    bullets(join(["Read ", report_on(model), f". {model['reason']}"], "") for model in chosen),
    bullets(
        (
            f"{model_name(model)} did not converge in {model['iterations']} iterations."
            for model in models.query("~converged").to_dict("records")
        ),
        "warnings",
    ),
    paragraph(
        "No K is true: a larger one describes the same texts in more detail. Scores narrow the "
        "choice, and reading the topics settles it. Set “chosen” to read another model."
    ),
    heading("The frontier"),
    figure(
        plots.plot_frontier(models),
        "frontier",
        "Each point is one K; up and to the right is better. Filled points are the frontier: no "
        "other K beats them on both scores. Compare within a panel, never between panels. A ring "
        "marks the chosen model.",
    ),
    heading("Scores against K"),
    paragraph("Only NPMI can be compared between vocabularies."),
)
for vocabulary, rows in models.groupby("vocabulary", sort=False):
    show(
        heading(vocabulary, 3),
        figure(
            plots.plot_scores(rows),
            f"scores_{vocabulary}",
            "Higher is better, except for dispersion, which is best near 1. The held-out score "
            "says how well a model predicts documents that it has not seen. Use it to compare "
            "values of K, and not families.",
        ),
    )

# %%
for vocabulary, model in dict.fromkeys((c["vocabulary"], c["model"]) for c in chosen):
    grid = "vocabulary == @vocabulary and model == @model"
    traces = {
        k: read_json(files.at(vocabulary=vocabulary, model=model, k=k).model["fit"])["trace"]
        for k in models.query(grid)["k"]
    }
    show(
        heading(f"A closer look at {model} on {vocabulary}"),
        figure(
            plots.plot_flows(topics.query(grid), flows.query(grid)),
            f"flows_{vocabulary}_{model}",
            "How topics split and merge as K grows. A line joins each topic to the most similar "
            "one in the next column; thick lines are close matches, and grey ones are weak.",
        ),
        figure(
            plots.plot_spread(topics.query(grid)),
            f"spread_{vocabulary}_{model}",
            "A dot is a topic and a bar is the mean. A few low dots are junk topics, which need "
            "not rule a K out.",
        ),
        figure(
            plots.plot_convergence(traces),
            f"convergence_{vocabulary}_{model}",
            "Each fit should have come within a small distance of its end well before it stopped.",
        ),
    )

# %%
columns = (
    "vocabulary model k chosen frontier heldout npmi coherence exclusivity dispersion agreement"
)
scores = models[[*columns.split(), "objective", "converged"]].dropna(axis="columns", how="all")
show(
    heading("All scores"),
    table(
        scores,
        {c: {"heldout": "Held-out", "npmi": "NPMI"}.get(c, c.capitalize()) for c in scores},
        formats={
            "coherence": ".1f",
            "exclusivity": ".2f",
            "dispersion": ".2f",
            "objective": ",.7g",
        },
    ),
)
