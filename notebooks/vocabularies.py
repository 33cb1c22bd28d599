# %% tags=["parameters"]
results = "results"
folder = "results/reports/vocabularies"
vocabularies = ["compounds", "words"]

# %%
import pandas as pd

from topicgrid.plots.vocabulary import plot_steps
from topicgrid.reports.blocks import bullets, heading, show, table
from topicgrid.reports.figures import Figures
from topicgrid.vocabulary.diagnostics import harmful_steps

figure = Figures(folder)


def read(vocabulary, name):
    return pd.read_parquet(f"{results}/vocabularies/{vocabulary}/{name}.parquet")


steps = {name: read(name, "diagnostics") for name in vocabularies}
last = {name: rows.iloc[-1] for name, rows in steps.items()}
show(
    heading("Vocabularies", 1),
    bullets(
        (f"{name}: {text}" for name in vocabularies for text in harmful_steps(steps[name])),
        "warnings",
    ),
    bullets(
        f"{name} keeps {row.n_types:,} distinct tokens and {row.n_occurrences:,} occurrences, in "
        f"{row.n_documents:,} documents."
        for name, row in last.items()
    ),
)

# %%
for name in vocabularies:
    show(
        heading(name),
        figure(
            plot_steps(read(name, "diagnostics_by_ngram")),
            f"{name}_steps",
            "What is left after each step, from the top.",
        ),
        table(steps[name]),
    )
