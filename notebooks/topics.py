# %% tags=["parameters"]
results = "results"
folder = "results/reports/topics/compounds/stm/k15"
vocabulary = "compounds"
model = "stm"
k = "15"

# %%
import pandas as pd

from topicgrid.plots.topics import plot_prevalence
from topicgrid.reports.blocks import bullets, excerpt, heading, show, table, tag
from topicgrid.reports.figures import Figures
from topicgrid.study.documents import read_rows
from topicgrid.topics.terms import MEASURES, top_words

figure = Figures(folder)
fit = f"{vocabulary}/{model}/k{k}"
terms = pd.read_parquet(f"{results}/topics/{fit}/terms.parquet")
top = pd.read_parquet(f"{results}/topics/{fit}/documents.parquet")
texts = read_rows(f"{results}/corpus/documents.parquet", top["document_id"])["text"]
labels = top_words(terms)
labels = labels.index.astype(str) + ": " + labels
theta = pd.read_parquet(f"{results}/models/{fit}/theta.parquet").drop(columns="document_id")
prevalence = theta.mean().set_axis(labels.index)
show(
    heading(f"{k} topics: {model} on {vocabulary}", 1),
    bullets(f"{labels[t]} ({share:.1%})" for t, share in prevalence.nlargest(3).items()),
    figure(plot_prevalence(prevalence, labels), "prevalence", "Longer bars are commoner topics."),
)

# %%
words = pd.DataFrame({measure: top_words(terms, measure, 10) for measure in MEASURES})
for topic, rows in top.groupby("topic"):
    show(
        heading(labels[topic], 3),
        table(words.loc[topic].rename("words").rename_axis("measure").reset_index()),
        *(
            tag(
                "blockquote",
                tag("cite", f"{row.document_id} · {row.theta:.0%}"),
                excerpt(texts[row.document_id]),
            )
            for row in rows.head(3).itertuples()
        ),
    )
