# %% tags=["parameters"]
results = "results"
folder = "results/reports/corpus"
columns = []
show_texts = True

# %%
import pandas as pd

from topicgrid.corpus.overview import (
    analysed,
    describe_columns,
    describe_decisions,
    group_columns,
    repeated_lines,
    time_column,
)
from topicgrid.corpus.stop_lists import stop_list
from topicgrid.plots.corpus import plot_lengths, plot_over_time
from topicgrid.reports.blocks import (
    bullets,
    folded,
    heading,
    paragraph,
    quotation,
    show,
    side_by_side,
    table,
)
from topicgrid.reports.figures import Figures
from topicgrid.reports.names import counted, share_of
from topicgrid.study.documents import first_texts, read_covariates, read_rows
from topicgrid.study.results import Results

figure, files = Figures(folder), Results(results).corpus
documents = read_covariates(files["documents"])
flow, dropped, duplicates, decisions = (
    pd.read_parquet(files[name]) for name in ("flow", "dropped", "duplicates", "decisions")
)
languages = documents["language"].value_counts().reset_index()
languages["listed"] = [bool(stop_list(code)) for code in languages["language"]]
languages["share"] = languages["count"] / len(documents)
n_read, n_kept = flow["rows_in"][0], flow.query("unit == 'text'")["kept"].iloc[-1]
n_texts = f"{n_read:,}" if n_kept == n_read else f"{n_kept:,} of the {n_read:,}"

# %%
show(
    heading("The corpus", 1),
    bullets(
        [
            *(
                f"The {row.stage} stage leaves out {row.dropped:,} of {row.rows_in:,} {row.unit}s."
                for row in flow.query("dropped > 0.1 * rows_in").itertuples()
            ),
            *(
                f"{row.share:.0%} of the documents are in '{row.language}', which has no list of "
                "stop words here. Give a file in stop_words, or set frequent_stop_words."
                for row in languages.query("~listed and share > 0.01").itertuples()
            ),
        ],
        "warnings",
    ),
    bullets(
        [
            f"{n_texts} texts give {len(documents):,} documents with "
            f"{documents['n_words'].sum():,} words. The median one has "
            f"{documents['n_words'].median():,.0f}.",
            f"Copies, which take their twin's topics and do not shape the models: "
            f"{documents['duplicate_of'].notna().sum():,}.",
            f"Texts or documents left out: {len(dropped):,}.",
            f"{share_of(languages['share'][0])} of the documents are in "
            f"'{languages['language'][0]}'.",
        ]
    ),
    heading("What was left out"),
    paragraph("At each stage, rows in = kept + dropped. corpus/dropped.parquet lists them all."),
    table(
        flow,
        {
            "stage": "Stage",
            "unit": "Rows are",
            "rows_in": "In",
            "kept": "Kept",
            "dropped": "Dropped",
            "share_of_words_dropped": "Words dropped",
        },
        {"share_of_words_dropped": ".1%"},
    ),
    folded("The rows that were left out", table(dropped)) if len(dropped) else "",
    heading("How the files were read"),
    paragraph("Check these decisions. The type of each column is listed under Covariates."),
    table(describe_decisions(decisions, columns)),
    heading("Lengths"),
    figure(
        plot_lengths(documents["n_words"]),
        "lengths",
        "How many documents have each length; the dashed line is the median. Very short documents "
        "say little about their topics, and very long ones mix many.",
    ),
    heading("Languages"),
    table(
        languages,
        {"language": "Language", "count": "Documents", "share": "Share", "listed": "Stop words"},
        {"share": ".1%"},
    ),
    heading("Covariates"),
    paragraph(
        "Values are shown only for the columns that the study analyses, since "
        "others may be personal. Texts and pools are still named by their ids. "
        "corpus/documents.parquet has every column."
    ),
    table(describe_columns(documents, columns)),
)

# %%
documents = analysed(documents, columns)
if time := time_column(documents):
    for i, group in enumerate(group_columns(documents)[:4] or [None], 1):
        show(
            figure(
                plot_over_time(documents[time], documents[group] if group else None),
                f"over_time_{i}",
                "Documents in each period. Trends are uncertain where there are few, and a group "
                "that is confined to one period cannot be told apart from it.",
            )
        )

# %%
show(heading("Duplicates"))
for level, members in duplicates.groupby("level", sort=False):
    largest = members.drop_duplicates("group").nlargest(10, "group_size")["group"]
    # The copy that is fitted, beside the two that differ from it most.
    ordered = members.sort_values(["keep", "similarity"], ascending=[False, True], kind="stable")
    shown = ordered[ordered["group"].isin(largest)].groupby("group").head(3)
    texts = read_rows(files[f"{level}s"], shown["id"], f"{level}_id")["text"]
    show(
        heading(f"Among {level}s", 3),
        paragraph(
            f"There {'is' if len(largest) == 1 else 'are'} "
            f"{counted(members['group'].nunique(), 'group')} of copies.",
            " Here are the largest." * (show_texts and len(largest) > 1),
        ),
    )
    for group in largest if show_texts else ():
        rows = shown[shown["group"] == group]
        show(
            heading(f"Group {group}: {rows['group_size'].iloc[0]:,} {level}s", 4),
            side_by_side(
                *(
                    quotation(
                        texts.get(row.id, "(left out)"),
                        f"{row.id} · {'fitted' if row.keep else f'{row.similarity:.0%} alike'}",
                        400,
                    )
                    for row in rows.itertuples()
                )
            ),
        )
if duplicates.empty:
    show(paragraph("No duplicates were found."))
if show_texts and len(lines := repeated_lines(first_texts(files["texts"]))):
    show(
        heading("Repeated lines", 3),
        paragraph(
            "These recur across texts. If they are headers or navigation, remove them with "
            "cleaning.patterns; otherwise they may form a topic."
        ),
        table(lines, formats={"share_of_texts": ".0%"}),
    )
