# %% tags=["parameters"]
results = "results"
folder = "results/reports/selection"

# %%
import pandas as pd

from topicgrid.plots.selection import plot_frontier
from topicgrid.reports.blocks import bullets, heading, show, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.index import model_name
from topicgrid.storage import read_json

figure = Figures(folder)
models = pd.read_parquet(f"{results}/selection/models.parquet")
chosen = read_json(f"{results}/selection/chosen.json")
show(
    heading("Choosing a model", 1),
    bullets(f"Read {model_name(model)}. {model['reason']}" for model in chosen),
    heading("The frontier"),
    figure(
        plot_frontier(models),
        "frontier",
        "Each point is one K; up and to the right is better. Filled points are the frontier: no "
        "other K beats them on both scores. Compare within a panel, never between panels.",
    ),
    heading("All scores"),
    table(models),
)
