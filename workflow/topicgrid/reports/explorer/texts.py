"""The explorer's documents and words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import regex

from topicgrid.design.matrices import as_levels
from topicgrid.models.checks import token_totals
from topicgrid.reports.explorer.sample import LONGEST, choose_documents
from topicgrid.study.documents import read_rows
from topicgrid.study.findings import Findings
from topicgrid.vocabulary.placement import CountedCorpus
from topicgrid.vocabulary.stems import reduce_words

_COMMONEST_WORDS = 20_000
_LEAST_OF_DOCUMENT, _LEAST_OF_WORD = 0.05, 0.02
_WORD = regex.compile(r"[\w'’]+")


def describe_texts(
    findings: Findings, corpus: CountedCorpus, beta: np.ndarray, columns: Sequence[str]
) -> dict[str, Any]:
    """`documents`, their `columns`, `words`, and the `forms` that lead from one to the other."""
    counts = token_totals(corpus.training)
    leading = pd.concat([findings["terms"]["token"], findings["language_terms"]["token"]])
    is_listed = pd.Index(corpus.tokens).isin(leading)
    is_listed[np.argsort(-counts, kind="stable")[:_COMMONEST_WORDS]] = True
    described: dict[str, Any] = {"documents": [], "columns": [], "forms": []}
    if findings.reading.show_texts:
        sample, rows, sizes = _sample(findings, corpus)
        own = corpus.placement.originals.of_counts(corpus.counts)[rows]
        is_listed[own.indices] = True
        values = {name: _as_shown(sample[name]) for name in columns if name in sample}
        described = {
            "documents": list(_documents(findings, sample, sizes, own, beta, is_listed, values)),
            "columns": [_filter(name, sample[name], shown) for name, shown in values.items()],
            "forms": _forms(findings, sample),
        }
    joint = beta[:, is_listed].T * findings.topics["mean_theta"].to_numpy()
    shares = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)
    words = [
        {
            "token": corpus.tokens[i],
            "count": int(counts[i]),
            "shares": _largest(row, _LEAST_OF_WORD),
        }
        for i, row in zip(np.flatnonzero(is_listed).tolist(), shares)
    ]
    return described | {"words": words}


def _sample(
    findings: Findings, corpus: CountedCorpus
) -> tuple[pd.DataFrame, np.ndarray, list[int]]:
    """By id; their places among the documents that are no copies; and their texts' passages."""
    path = findings.results.corpus["documents"]
    every = pd.read_parquet(path, columns=["document_id", "text_id", "n_words"])
    originals = corpus.placement.originals.of_documents(every).reset_index(drop=True)
    top = findings["documents"].query("selection == 'top'").sort_values("rank", kind="stable")
    chosen = choose_documents(originals, top["document_id"], findings.reading.seed)
    sample = read_rows(path, chosen["document_id"]).loc[chosen["document_id"]]
    sizes = chosen["text_id"].map(every["text_id"].value_counts()).tolist()
    return sample, chosen.index.to_numpy(), sizes


def _documents(
    findings: Findings,
    sample: pd.DataFrame,
    sizes: list[int],
    counts: Any,
    beta: np.ndarray,
    is_listed: np.ndarray,
    values: dict[str, list[Any]],
) -> Iterator[dict[str, Any]]:
    theta = read_rows(findings.results.model["theta"], sample.index).loc[sample.index].to_numpy()
    places, sources = np.cumsum(is_listed) - 1, pd.factorize(sample["text_id"])[0]
    by_token = np.ascontiguousarray(beta.T)
    for i, (name, text, n_words) in enumerate(zip(sample.index, sample["text"], sample["n_words"])):
        tokens = counts.indices[counts.indptr[i] : counts.indptr[i + 1]]
        yield {
            "id": name,
            "source": int(sources[i]),
            "n_passages": sizes[i],
            "text": text[: len(text) * LONGEST // max(n_words, LONGEST)],
            "is_cut": n_words > LONGEST,
            "values": [column[i] for column in values.values()],
            "shares": _largest(theta[i], _LEAST_OF_DOCUMENT),
            "tokens": places[tokens].tolist(),
            "topics": ((by_token[tokens] * theta[i]).argmax(axis=1) + 1).tolist(),
        }


def _largest(shares: np.ndarray, least: float) -> list[tuple[int, float]]:
    """Topics' numbers and shares, the largest first. There is always one."""
    topics = np.flatnonzero(shares >= min(least, shares.max()))
    order = topics[np.argsort(-shares[topics], kind="stable")]
    return [(int(topic) + 1, round(float(shares[topic]), 5)) for topic in order]


def _kind(column: pd.Series) -> str:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_any_real_numeric_dtype(column) else "level"


def _as_shown(column: pd.Series) -> list[Any]:
    shown = {
        "date": lambda: column.dt.strftime("%Y-%m-%d"),
        "number": lambda: column.where(np.isfinite(column.astype(float))),
        "level": lambda: as_levels(column),
    }[_kind(column)]()
    return [None if pd.isna(value) else value for value in shown.tolist()]


def _filter(name: str, column: pd.Series, shown: list[Any]) -> dict[str, Any]:
    if _kind(column) != "level":
        return {"name": name, "kind": _kind(column)}
    return {"name": name, "levels": sorted(set(shown) - {None}) + [None] * (None in shown)}


def _forms(findings: Findings, sample: pd.DataFrame) -> list[tuple[str, str]]:
    """Words and phrases as written, with their tokens where those are spelt otherwise."""
    phrases = findings.vocabulary["phrases"]
    forms = {p.replace(" ", "_"): token for p, token in zip(phrases["phrase"], phrases["token"])}
    if (method := findings.vocabulary["settings"]["normalize"]) != "none":
        for language, texts in sample.groupby("language")["text"]:
            found = set(_WORD.findall(" ".join(texts).lower()))
            words = sorted(found | {part for word in found for part in regex.split("['’]", word)})
            forms |= dict(zip(words, reduce_words(words, method, str(language))))
    return [(written, token) for written, token in forms.items() if token and token != written]
