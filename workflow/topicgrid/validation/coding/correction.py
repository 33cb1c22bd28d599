"""From a model, a sample and its codes to every table of the coding report."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.core.tables import stack
from topicgrid.kernels.threads import block_map
from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.effects.estimation import Answers
from topicgrid.topics.effects.question import Question
from topicgrid.validation.coding.agreement import agreement_table, confusions, precision_and_recall
from topicgrid.validation.coding.estimates import (
    Coded,
    codes_needed,
    corrected_effect,
    corrected_shares,
)
from topicgrid.validation.coding.predictions import Predictor
from topicgrid.validation.coding.response import judge_response

MARGINS = 0.05, 0.03, 0.02, 0.01, 0.005
_ESTIMATE = "estimate std_error low high uncorrected"
_COLUMNS = {
    "prevalence": f"category {_ESTIMATE} gain n_coded",
    "effects": f"effect category {_ESTIMATE}",
    "contrasts": f"effect category covariate level reference {_ESTIMATE} p_value is_finding",
    "trends": "effect category covariate p_value is_finding",
    "accuracy": "category n_coded precision recall trained_precision trained_recall",
    "confusion": "category guess model trained",
    "plan": "category margin sample",
    "predictions": "document_id category predicted probability model",
    "outcomes": "document_id",
}


class Guesses(NamedTuple):
    """What a model says of D documents and C categories. A document that it lacks has NaN."""

    theta: np.ndarray  # (D, C), the summed θ of each category's topics
    regressed: np.ndarray  # (D, C), likewise of the shares that effects regress
    has_topic: np.ndarray  # (C,)
    main: np.ndarray  # (D,), the category of each one's largest topic


def correct(
    names: Sequence[str],
    ids: pd.Series,
    sample: pd.DataFrame,
    codes: pd.DataFrame,
    known: pd.DataFrame,
    guesses: Guesses,
    predictor: Predictor,
    questions: Sequence[Question],
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """The tables by name, and a summary. `known` are codes that only train."""
    attached = codes[codes["document"] >= 0]
    lacking = attached["not_offered"].map(len)  # A code from the fuller codebook counts.
    attached = attached[lacking == lacking.groupby(attached["document"]).transform("min")]
    counts = _count(attached, names)
    is_coded = sample["document"].isin(counts.index).to_numpy()
    response = judge_response(sample, is_coded)
    rows = sample["document"][response.is_used].to_numpy()
    used = attached[attached["document"].isin(rows)]
    training = pd.concat(
        [counts.loc[rows], counts, _count(known, names).sample(frac=1, random_state=1)]
    )
    training = training[~training.index.duplicated()]
    summary = {
        "n_documents": len(ids),
        "n_drawn": len(sample),
        "n_uncoded": int((~is_coded).sum()),
        "n_skipped": response.n_skipped,
        "is_lopsided": response.is_lopsided,
        "n_used": len(rows),
        "n_set_aside": int(is_coded.sum()) - len(rows),
        "n_only_training": len(training) - int(is_coded.sum()),
        "n_detached": int(codes["key"][codes["document"] < 0].nunique()),
        "n_disputed": int((counts.loc[rows] > 0).sum(axis=1).gt(1).sum()),
        "coders": used["coder"].value_counts().sort_index().to_dict(),
        "withheld": sorted({name for lacking in used["not_offered"] for name in lacking}),
        "behind": sorted(set(used["coder"][used["not_offered"].map(len) > 0])),
        "without_topic": [name for name, has in zip(names[:-1], guesses.has_topic) if not has],
        "n_categories": len(names) - 1,
        "obstacle": response.obstacle,
    }
    tables = {name: stack([], columns) for name, columns in _COLUMNS.items()}
    tables["agreement"] = agreement_table(
        counts[counts.index.isin(sample["document"])].to_numpy(), names
    )
    if response.obstacle:
        return tables, summary

    votes = training.to_numpy() / training.to_numpy().sum(axis=1, keepdims=True)
    predicted = predictor.predict(training.index.to_numpy(), votes, len(rows))
    coded = Coded(predicted, rows, votes[: len(rows)])
    is_shared = bool(questions) and all(
        np.allclose(q.weights, questions[0].weights) for q in questions
    )
    weights = questions[0].weights if is_shared else np.ones(len(ids))
    figures = _share_tables(names, coded, guesses, weights) | _effect_tables(
        names, coded, guesses, questions
    )
    tables |= {name: _shown(table, summary["withheld"]) for name, table in figures.items()}
    tables |= _accuracy_tables(names, coded, guesses.main)
    tables |= _document_tables(names, ids, coded, guesses.main, counts)
    confusion = tables["confusion"].query("category == guess")
    summary["accuracy"] = (confusion[["model", "trained"]].sum() / len(rows)).to_dict()
    return tables, summary | {"is_weighted": bool(np.ptp(weights) > 1e-9)}


def _count(codes: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """By document, the coders who chose each category."""
    sizes = codes.groupby(["document", "category"]).size().unstack(fill_value=0)
    return sizes.reindex(columns=names, fill_value=0).astype(int).set_axis(sizes.index.astype(int))


def _shown(table: pd.DataFrame, withheld: Sequence[str]) -> pd.DataFrame:
    """Without the categories that some coders could not choose, and with the discoveries marked."""
    table = table[~table["category"].isin(withheld)].reset_index(drop=True)
    if "p_value" not in table:
        return table
    return table.assign(
        is_finding=table.groupby("effect")["p_value"].transform(are_discoveries).astype(bool)
    )


def _share_tables(
    names: Sequence[str], coded: Coded, guesses: Guesses, weights: np.ndarray
) -> dict[str, pd.DataFrame]:
    has_theta = np.isfinite(guesses.theta).all(axis=1)
    own = np.average(guesses.theta[has_theta], axis=0, weights=weights[has_theta])
    shares = corrected_shares(coded, weights).assign(
        category=names,
        uncorrected=np.where(guesses.has_topic, own, np.nan),
        n_coded=coded.votes.sum(axis=0),
    )
    plans = [
        pd.DataFrame(
            {
                "category": names,
                "margin": margin,
                "sample": codes_needed(shares, len(coded.rows), len(weights), margin),
            }
        )
        for margin in MARGINS
    ]
    return {"prevalence": shares[_COLUMNS["prevalence"].split()], "plan": pd.concat(plans)}


def _effect_tables(
    names: Sequence[str], coded: Coded, guesses: Guesses, questions: Sequence[Question]
) -> dict[str, pd.DataFrame]:
    found: dict[str, list[pd.DataFrame]] = {"effects": [], "contrasts": [], "trends": []}
    with_topic = np.array(names)[guesses.has_topic]
    for question in questions:
        tables = corrected_effect(question, coded, names)
        with block_map(1) as each:
            own = Answers(question, guesses.regressed, names, each)
            for name, table in (("effects", own.effects()), ("contrasts", own.contrasts())):
                tables[name]["uncorrected"] = table["estimate"].where(
                    table["topic"].isin(with_topic)
                )
        for name, table in tables.items():
            # A covariate may be called so too.
            found[name].append(
                table.rename(columns={"category": "category_original", "topic": "category"})
            )
    return {name: stack(tables, _COLUMNS[name]) for name, tables in found.items()}


def _accuracy_tables(
    names: Sequence[str], coded: Coded, main: np.ndarray
) -> dict[str, pd.DataFrame]:
    model = confusions(main[coded.rows], coded.votes)
    trained = confusions(coded.predicted[coded.rows].argmax(axis=1), coded.votes)
    scores = precision_and_recall(model)
    scores |= {f"trained_{name}": values for name, values in precision_and_recall(trained).items()}
    pairs = pd.MultiIndex.from_product([names, names], names=["category", "guess"]).to_frame(False)
    pairs = pairs.assign(model=model.ravel(), trained=trained.ravel())
    return {
        "accuracy": pd.DataFrame({"category": names, "n_coded": model.sum(axis=1), **scores}),
        "confusion": pairs.query("model > 0 or trained > 0").reset_index(drop=True),
    }


def _document_tables(
    names: Sequence[str], ids: pd.Series, coded: Coded, main: np.ndarray, counts: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """A coded document's `category` is its coders', and the prediction breaks their ties."""
    listed, predicted = pd.array(names, "str"), coded.predicted.argmax(axis=1)
    best = predicted.copy()
    best[counts.index] = (counts.to_numpy() + coded.predicted[counts.index] / 2).argmax(axis=1)
    guessed = {"category": listed[best], "predicted": listed[predicted]}
    guessed |= {"probability": coded.predicted.max(axis=1), "model": listed[main]}
    outcomes = pd.DataFrame(coded.outcomes(), columns=names)
    outcomes.insert(0, "document_id", ids.array)
    return {
        "predictions": pd.DataFrame({"document_id": ids.array, **guessed}),
        "outcomes": outcomes,
    }
