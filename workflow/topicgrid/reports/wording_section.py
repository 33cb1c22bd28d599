"""How groups word one topic, on its page."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from topicgrid.plots.wording import plot_perspectives
from topicgrid.reports.blocks import folded, heading, paragraph, quotation, side_by_side, table
from topicgrid.reports.figures import Figures
from topicgrid.reports.marking import highlight_words, word_pattern
from topicgrid.reports.names import counted, listed
from topicgrid.study.findings import Findings
from topicgrid.topics.terms import is_hidden
from topicgrid.topics.wording.comparison import LEAST_RATIO
from topicgrid.topics.wording.passages import leading_words

_SCALED = ["share", "others", "estimate", "low", "high"]


def wording_section(findings: Findings, topic: int, figure: Figures) -> Iterator[Markup]:
    """For each covariate: the clear words, a figure, and a passage from each side."""
    rows = findings.of_topic("wording", topic)
    rows = rows[~is_hidden(rows["token"], findings.reading.hide_words)]
    content = (findings.content or "").casefold()
    yield from _versions(findings, topic)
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
        ranked = (
            own.assign(n=own["clear"] & ~own["general"])
            .groupby("level")
            .agg(n=("n", "sum"), clear=("clear", "sum"), p=("p_value", "min"))
        )
        levels = sorted(
            ranked.sort_values(["n", "clear", "p"], ascending=[False, False, True]).index[:2]
        )
        if len(levels) == 2 and (len(clear) or str(covariate).casefold() == content):
            has_others = len(ranked) > 2
            yield figure(
                plot_perspectives(own, levels, has_others),
                f"wording_{topic}_{number}",
                "The two groups with the most clear words of this topic alone. Each is compared "
                "with all others together, not with the one opposite. "
                * has_others
                + "A word lies further to a side the more that group uses it in this topic. "
                "Commoner words are higher and larger. Bold words are clear, and grey ones are "
                "not.",
            )
            if findings.reading.show_texts and len(clear):
                yield side_by_side(*_passages(findings, topic, own, levels))


def wording_findings(findings: Findings) -> Iterator[str]:
    """For the report's opening: where to look, or that the model's own question has no answer."""
    rows = findings["wording"][findings["wording"]["topic"].isin(findings.labels.index)]
    for covariate, own in rows.groupby("covariate", sort=False):
        sizes = own.query("clear and not general").groupby("topic").size()
        if len(sizes):
            where = ", most of all in" if len(sizes) > 3 else ":"
            most = listed(f"“{findings.labels[topic]}”" for topic in sizes.nlargest(3).index)
            yield (
                f"Wording differs by {covariate} in {counted(len(sizes), 'topic')}{where} {most}."
            )
        elif str(covariate).casefold() == (findings.content or "").casefold():
            yield f"No topic has words of its own that clearly differ by {covariate}."


def _versions(findings: Findings, topic: int) -> Iterator[Markup]:
    if len(rows := findings.of_topic("versions", topic)):
        yield heading("Each group's version", 3)
        yield paragraph(
            "Check that these are one subject. If they are not, a difference in wording is a "
            "difference in subject."
        )
        yield table(
            rows,
            {
                "group": findings.content or "",
                "n_dominated": "Documents mainly on it",
                "words": "Most probable words",
            },
        )


def _clear_words(clear: pd.DataFrame, covariate: str, n: int) -> Iterator[Markup]:
    kinds = {
        "Words that it uses more": ~clear["general"],
        "Likewise in two or more other topics": clear["general"],
    }
    lists = pd.DataFrame(
        {
            name: clear[rows].groupby("level").head(2 * n).groupby("level")["token"].agg(", ".join)
            for name, rows in kinds.items()
            if rows.any()
        }
    )
    yield paragraph(
        f"One group uses each of these words at least {LEAST_RATIO} times as often as the others "
        "do, and too consistently for that to be chance."
    )
    yield table(
        lists.fillna("").reset_index(), {"level": covariate} | {name: name for name in lists}
    )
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
