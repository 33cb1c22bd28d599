"""How groups word one topic, on its page."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from topicgrid.plots.wording import plot_perspectives
from topicgrid.reports.blocks import folded, heading, paragraph, quotation, side_by_side, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.marking import highlight_words, word_pattern
from topicgrid.study.findings import Findings
from topicgrid.topics.terms import is_hidden
from topicgrid.topics.wording.passages import leading_words

_SCALED = ["share", "others", "estimate", "low", "high"]


def wording_section(findings: Findings, topic: int, figure: Figures) -> Iterator[Markup]:
    """For each covariate: the clear words, a figure, and a passage from each side."""
    rows = findings.of_topic("wording", topic)
    rows = rows[~is_hidden(rows["token"], findings.reading.hide_words)]
    content = (findings.content or "").casefold()
    for number, (covariate, own) in enumerate(rows.groupby("covariate", sort=False), 1):
        clear = own[own["clear"]]
        yield heading(f"How it is worded, by {covariate}", 3)
        if clear.empty:
            yield paragraph(
                f"Of the {own['token'].nunique():,} words that were tested, none is clearly used "
                "more by one group. That can also mean that there are too few speakers or texts to "
                "tell."
            )
        else:
            yield from _clear_words(clear, str(covariate), findings.reading.n_words)
        ranked = own.groupby("level").agg(n=("clear", "sum"), p=("p_value", "min"))
        levels = sorted(ranked.sort_values(["n", "p"], ascending=[False, True]).index[:2])
        if len(levels) == 2 and (len(clear) or str(covariate).casefold() == content):
            yield figure(
                plot_perspectives(own, levels),
                f"wording_{topic}_{number}",
                "A word lies further to a side the more that group uses it in this topic, against "
                "all others. Commoner words are higher and larger. Bold words are clear, and grey "
                "ones are not.",
            )
            yield side_by_side(*_passages(findings, topic, own, levels))


def _clear_words(clear: pd.DataFrame, covariate: str, n: int) -> Iterator[Markup]:
    lists = clear.groupby("level").head(2 * n).groupby("level")["token"].agg(", ".join)
    yield paragraph(
        "These words are used at least half as often again by one group as by the others, and by "
        "too many of its speakers or texts to be chance."
    )
    yield table(lists.reset_index(), {"level": covariate, "token": "Words that it uses more"})
    headers = {
        "level": covariate,
        "token": "Word",
        "share": "In this group",
        "others": "In the others",
    }
    headers |= {"estimate": "Difference", "low": "Low", "high": "High"}
    yield folded(
        "Every clear word, in 1,000 words of this topic, with 95% intervals",
        table(
            clear.assign(**{c: 1000 * clear[c] for c in _SCALED}),
            headers,
            dict.fromkeys(_SCALED, ".1f"),
        ),
    )


def _passages(
    findings: Findings, topic: int, wording: pd.DataFrame, levels: list[str]
) -> Iterator[Markup]:
    documents = findings.of_topic("documents", topic).query("selection == 'wording'")
    are_stems = findings.vocabulary["settings"]["normalize"] != "none"
    own = documents[
        (documents["by"] == wording["covariate"].iloc[0]) & documents["group"].isin(levels)
    ]
    for row in own.sort_values("group").itertuples():
        pattern = word_pattern(leading_words(wording[wording["level"] == row.group]), are_stems)
        text = highlight_words(findings.texts[row.document_id], pattern, 500)
        yield quotation(text, f"{row.group} · {row.document_id}")
