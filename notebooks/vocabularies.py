# %% tags=["parameters"]
results = "results"
folder = "results/reports/vocabularies"
vocabularies = ["compounds", "words"]
columns = []

# %%
import pandas as pd

from topicgrid.corpus.overview import analysed, group_columns, periods, time_column
from topicgrid.plots.vocabulary import plot_elbows, plot_steps
from topicgrid.reports.blocks import bullets, folded, heading, link_between, paragraph, show, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import counted
from topicgrid.study.documents import read_covariates
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.vocabulary import summaries
from topicgrid.vocabulary.collocations import compare_collocation_rules
from topicgrid.vocabulary.counts import TokenCounts
from topicgrid.vocabulary.diagnostics import distinctive_tokens, harmful_steps
from topicgrid.vocabulary.learnt import Vocabulary

figure = Figures(folder)
documents = analysed(read_covariates(Results(results).corpus["documents"]), columns)
groups = documents[group_columns(documents)[:3]]
if time := time_column(documents):
    groups = groups.assign(**{time: periods(documents[time])})
STEPS = {
    "step": "After",
    "n_types": "Distinct tokens",
    "n_occurrences": "Occurrences",
    "n_documents": "Documents",
    "removed_types": "Tokens removed",
    "removed_occurrences": "Occurrences removed",
    "removed_documents": "Documents emptied",
}
PHRASES = {
    "phrase": "Phrase",
    "selected": "Chosen",
    "joined": "A token",
    "count": "Count",
    "n_documents": "Documents",
}
PHRASES |= {"npmi": "NPMI", "t_score": "t", "g2": "G²", "c_value": "C", "share_nested": "Nested"}
DIGITS = {"t_score": ".1f", "g2": ",.0f", "c_value": ",.0f", "share_nested": ".0%"}


own_folder = Results(results, report="vocabularies").report


def files(vocabulary):
    return Results(results, vocabulary=vocabulary).vocabulary


def read(vocabulary, name):
    return pd.read_parquet(files(vocabulary)[name])


# %%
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
    paragraph("All figures are for the documents that are fitted: no copies, and no test side."),
)


# %%
def show_filters(name, vocabulary):
    tokens = read(name, "tokens")
    cut = tokens.loc[tokens["removed_by"].isna(), "count"].min()
    tf_idf_cuts = [
        threshold
        for step in vocabulary.row_filters
        if step.metric == "tf_idf" and step.thresholds is not None
        for threshold in step.thresholds[vocabulary.tokens["ngram"].unique()]
    ]
    show(
        figure(
            plot_steps(read(name, "diagnostics_by_ngram")),
            f"{name}_steps",
            "What is left after each step, from the top. Stop words are gone before the first.",
        ),
        table(steps[name], STEPS),
        heading("Where to cut", 3),
        figure(
            plot_elbows(
                summaries.frequency_curve(tokens), read(name, "tf_idf_curve"), cut, tf_idf_cuts
            ),
            f"{name}_elbows",
            "What each cut-off would keep. A good one sheds many tokens and few occurrences. "
            "Dashed lines mark the rarest token kept, and any tf-idf cut-off, by n-gram size.",
        ),
        table(
            summaries.frequency_classes(tokens, cut),
            formats={"share_of_types": ".1%", "share_of_occurrences": ".1%"},
        ),
        heading("The most frequent tokens that were kept", 3),
        paragraph(", ".join(tokens[tokens["removed_by"].isna()].nlargest(40, "count")["token"])),
        heading("The most frequent words that each step removed", 3),
        table(summaries.most_frequent_removed(pd.concat([read(name, "removed_words"), tokens]))),
    )


def show_emptied(name):
    if len(emptied := read(name, "dropped")):
        headers = {"id": "Document", "stage": "Emptied by", "reason": "Reason"}
        show(
            heading("Documents without a token", 3),
            paragraph(
                "Topics of counted words, and their effects, leave out "
                f"{counted(len(emptied), 'document')}, with any copies and the test side."
            ),
            folded("Which they are", table(emptied, headers)),
        )


def show_phrases(name, vocabulary):
    scores, rule = read(name, "collocations"), vocabulary.settings.phrases
    joined = summaries.joined_phrases(vocabulary.phrases, read(name, "columns")["token"])
    scores["joined"] = scores["phrase"].isin(joined["phrase"])
    show(heading("Phrases", 3))
    if len(vocabulary.phrases):
        show(
            paragraph(
                f"Of the {counted((vocabulary.phrases['token'] != '').sum(), 'phrase')} chosen, "
                f"{len(joined):,} became tokens that the models see. Another phrase may take a "
                "phrase's words, or a filter remove it. ",
                link_between(
                    "The list, to edit and feed back.", own_folder, files(name)["phrases"]
                ),
            ),
            table(joined.groupby("source").size().reset_index(name="phrases")),
        )
    if rule.rule != "none":
        show(
            paragraph("Just above and below the cut-off. Move it if these fall on the wrong side."),
            table(summaries.around_threshold(scores, rule), PHRASES, DIGITS),
        )
    n = scores["selected"].sum() or 100
    rules = {f"NPMI ≥ {rule.min_npmi}": rule.model_dump() | {"rule": "npmi"}}
    for measure in ("t_score", "g2", "c_value"):
        rules[f"top {n} by {measure}"] = rule.model_dump() | {
            "rule": "top_n",
            "n": n,
            "measure": measure,
        }
    show(
        folded("The most frequent candidates, up to 200", table(scores.head(200), PHRASES, DIGITS)),
        folded(
            "What other rules would keep",
            table(compare_collocation_rules(scores, rules), formats={"median_count": ".1f"}),
        ),
    )


def show_groups(name):
    corpus = read_counted(Results(results, vocabulary=name))
    counts = TokenCounts(corpus.training, read(name, "columns"))
    fitted = corpus.placement.training.of_documents(groups)
    for column in groups:
        top = distinctive_tokens(counts, fitted[column]).query("tf_idf > 0")
        words = top.groupby("group")["token"].agg(lambda tokens: ", ".join(tokens))
        words = words.rename(index=str).reset_index()
        show(
            heading(f"The most distinctive words by {column}", 3),
            table(words, {"group": column, "token": "Highest tf-idf, with each group as one text"}),
        )


for name in vocabularies:
    vocabulary = Vocabulary.load(files(name)["vocabulary"])
    show(heading(name))
    show_filters(name, vocabulary)
    show_emptied(name)
    show_phrases(name, vocabulary)
    show_groups(name)
