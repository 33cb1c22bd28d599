"""How a model's codebook fared."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from topicgrid.reports.blocks import bullets, folded, heading, paragraph, table
from topicgrid.reports.names import counted, listed
from topicgrid.study.findings import Findings

_FEW_DOCUMENTS, _LOOSE = 5, 0.2


def codebook_cautions(findings: Findings) -> Iterator[str]:
    """The categories that are absent, all but absent, or far from their keywords."""
    if not findings.categories:
        return
    topics = findings.topics.loc[list(findings.categories)]
    occurs = findings["keywords"].groupby("topic")["n_documents"].sum().reindex(topics.index)
    for topic, row in topics.iterrows():
        name = f"“{row['label']}”"
        if row["is_absent"]:
            signs = ["none of its keywords occurs"] * bool(occurs[topic] == 0)
            signs += ["no text is close to its description"] * ("encoder" in findings.fit["extra"])
            yield (
                f"{name} is absent from the corpus: "
                f"{listed(signs or ['it has no keyword to look for'])}. It has no page, share or "
                "effects here."
            )
        elif row["n_dominated"] < _FEW_DOCUMENTS:
            yield (
                f"{name} is all but absent from the corpus: it is the main topic of "
                f"{counted(row['n_dominated'], 'document')}."
            )
        elif occurs[topic] == 0:
            yield (
                f"{name} may be absent from the corpus: none of its keywords occurs. Its topic has "
                "the texts that are nearest to its description, so read them before you cite it."
            )
        elif occurs[topic] > 0 and row["with_keyword"] < _LOOSE:
            yield (
                f"Only {row['with_keyword']:.0%} of the documents in {name} have one of its "
                "keywords. Read them before you cite it: the topic may be wider than the category."
            )


def codebook_section(findings: Findings, links: pd.Series) -> Iterator[Markup]:
    """`links` has, by topic, what stands for it in a table."""
    if not findings.categories:
        return
    keywords, names, n = findings["keywords"], findings.topics["label"], len(findings.categories)
    further = findings.topics["prevalence"].iloc[n:]
    yield heading("The codebook")
    yield paragraph(
        f"{'Topic 1 is your category' if n == 1 else f'Topics 1 to {n} are your categories'}. ",
        f"What the codebook does not foresee goes to {counted(len(further), 'further topic')}, "
        f"with {further.sum():.0%} of the text."
        if len(further)
        else "There is no further topic, so a text that fits none goes to the nearest. To catch "
        "such texts, raise k.",
    )
    unused = keywords[keywords["n_documents"] == 0].groupby("topic")["keyword"].agg(", ".join)
    remarks = [
        f"Keywords of “{names[topic]}” that never occur: {words}."
        for topic, words in unused.items()
    ]
    remarks += [
        f"“{row.keyword}”, a keyword of “{names[row.topic]}”, pulls towards “{names[row.other]}”. "
        f"That topic has {'more' if row.other_share > row.own_share else 'nearly as much'} of its "
        f"{row.n_documents:,} documents: {row.other_share:.0%} against {row.own_share:.0%}."
        for row in keywords[keywords["pulls"].astype(bool)].itertuples()
    ]
    if len(keywords):
        yield bullets(remarks, "warnings") or paragraph(
            "Every keyword occurs, and none pulls towards another topic."
        )
    shown = findings.topics.loc[list(findings.categories)].assign(
        name=links, suggested=findings["suggestions"].groupby("topic")["token"].agg(", ".join)
    )
    yield paragraph(
        "A suggested word marks documents that the model gives to the category, though they have "
        "none of its keywords. Add one only if it belongs there by your own definition."
    )
    headers = {
        "name": "Category",
        "n_dominated": "Main topic of",
        "with_keyword": "Of those, with a keyword",
    }
    yield table(shown, headers | {"suggested": "Suggested words"}, {"with_keyword": ".0%"})
    headers = {"name": "Category", "keyword": "Keyword", "n_documents": "Documents"}
    headers |= {
        "own_share": "Its category there",
        "rival": "Largest other topic",
        "other_share": "That topic there",
    }
    rows = keywords.assign(name=keywords["topic"].map(links), rival=keywords["other"].map(links))
    yield folded(
        "Every keyword", table(rows, headers, dict.fromkeys(["own_share", "other_share"], ".0%"))
    )
