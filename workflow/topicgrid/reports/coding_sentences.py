"""What a coded sample showed, in words. `summary` is the one that `correct` gives."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from topicgrid.codebooks.categories import NONE
from topicgrid.reports.effect_sentences import contrast_sentence, percent, sample_of, trend_sentence
from topicgrid.reports.names import counted, listed
from topicgrid.validation.coding.settings import FOLDS

Summary = Mapping[str, Any]
_LEAST_ALPHA, _MOST = 0.667, 8  # Krippendorff's limit for tentative conclusions


def _interval(row: Any) -> str:
    return f"{row.estimate:.1%} (95% interval {row.low:.1%} to {row.high:.1%})"


def _has_topics(summary: Summary) -> bool:
    return len(summary["without_topic"]) < summary["n_categories"]


def headline(summary: Summary, prevalence: pd.DataFrame, agreement: pd.DataFrame) -> Iterator[str]:
    """The largest categories, and how well model and coders did."""
    if prevalence.empty:
        return
    named = prevalence[prevalence["category"] != NONE]
    if len(largest := named.nlargest(3, "estimate")):
        shares = "; ".join(f"“{row.category}” {_interval(row)}" for row in largest.itertuples())
        yield (
            f"Had people coded all {summary['n_documents']:,} documents, the largest shares would "
            f"be about: {shares}."
        )
    alone = f" Without that training, it agrees with {summary['accuracy']['model']:.0%}."
    yield (
        f"That rests on the codes of {counted(summary['n_used'], 'document')}, drawn at random. "
        "Trained on the codes of other documents, the model agrees with "
        f"{summary['accuracy']['trained']:.0%} of them." + alone * _has_topics(summary)
    )
    if len(
        off := named[(named["uncorrected"] < named["low"]) | (named["uncorrected"] > named["high"])]
    ):
        row = off.loc[(off["uncorrected"] - off["estimate"]).abs().idxmax()]
        yield (
            f"For {len(off)} of the {len(named)} categories, the model's own share lies outside "
            f"the interval. It is furthest off for “{row['category']}”, with "
            f"{percent(row['uncorrected'])} against {percent(row['estimate'])}. Cite the corrected "
            "figures."
        )
    if sentence := _agreement(agreement):
        yield sentence


def _agreement(agreement: pd.DataFrame) -> str:
    if agreement.empty or pd.isna((row := agreement.iloc[0])["alpha"]):
        return ""
    interval = f" (95% interval {row['low']:.2f} to {row['high']:.2f})" * pd.notna(row["low"])
    return (
        f"On the {counted(row['n_texts'], 'document')} that several people coded, Krippendorff's α "
        f"was {row['alpha']:.2f}{interval}."
    )


def cautions(summary: Summary, agreement: pd.DataFrame) -> Iterator[str]:
    """What became of every drawn document and every code that corrects nothing."""
    if summary["obstacle"]:
        yield f"There are no corrected figures yet. {summary['obstacle']}"
    if n := summary["n_uncoded"]:
        yield (
            f"Nobody has coded {n:,} of the {summary['n_drawn']:,} drawn documents."
            + (_on_skipping(summary) if summary["n_used"] else "")
        )
    if (n := summary["n_set_aside"]) and summary["n_used"]:
        yield (
            f"Of the drawn documents with codes, {n:,} will count once the texts that joined the "
            "corpus later have been coded too."
        )
    if n := summary["n_only_training"]:
        yield (
            f"There are codes for {counted(n, 'document')} outside the sample. Those only train "
            "the model."
        )
    if (names := summary["without_topic"]) and not summary["obstacle"]:
        yield (
            f"No topic stands for {listed(f'“{name}”' for name in names)}, as when labels have "
            "lapsed after a refit. So the model alone never chooses "
            f"{'it' if len(names) == 1 else 'those'}. The corrected figures hold all the same."
        )
    if n := summary["n_detached"]:
        yield (
            f"The corpus no longer has {counted(n, 'coded text')}, as after a change to cleaning "
            "or chunks. Those codes are kept, and count again if the texts come back."
        )
    if names := summary["withheld"]:
        yield (
            f"There are no figures for {listed(f'“{name}”' for name in names)}, which "
            f"{listed(summary['behind'])} could not yet choose. Such texts are in other "
            "categories. Have them coded again with the new forms."
        )
    if agreement.empty:
        yield "No text was coded by two people, so nothing shows whether others would code alike."
    elif agreement["alpha"].iloc[0] < _LEAST_ALPHA:
        yield (
            f"The coders agree too little for firm conclusions: α is under {_LEAST_ALPHA}. The "
            "figures describe their average. Sharpen the codebook, and code again."
        )


def _on_skipping(summary: Summary) -> str:
    if not summary["n_skipped"]:
        return " They come last in the random order, so the others are still a random sample."
    return (
        " The figures take those to be like the others, which is wrong if coders passed over hard "
        "texts." + " They come largely from one part of the corpus." * summary["is_lopsided"]
    )


def effect_lines(
    name: str, question: Mapping[str, Any], trends: pd.DataFrame, contrasts: pd.DataFrame
) -> list[str]:
    """The clear differences of one effect, the clearest first."""
    asked = "effect == @name and is_finding"
    clear: dict[tuple[str, str], list[str]] = {}
    for row in (
        [] if question["has_points"] else trends.query(asked).sort_values("p_value").itertuples()
    ):
        clear[row.category, row.covariate] = [
            trend_sentence(row, row.covariate in question["categories"])
        ]
    firsts = (
        contrasts.query(asked).sort_values("p_value").drop_duplicates(["category", "covariate"])
    )
    for row in firsts.itertuples():
        clear.setdefault((row.category, row.covariate), []).append(contrast_sentence(row))
    lines = [f"“{category}”. {' '.join(parts)}" for (category, _), parts in clear.items()]
    return lines[:_MOST] + [f"The tables below have {len(lines) - _MOST} more."] * (
        len(lines) > _MOST
    )


def plan_sentence(summary: Summary, plan: pd.DataFrame) -> str:
    """The next precision within reach."""
    needed = plan.groupby("margin")["sample"].max()
    if (further := needed[needed > summary["n_used"]]).empty:
        return f"Every share is known to within about ±{100 * needed.index.min():g} points."
    size = further.iloc[-1]
    step = (
        f"Set coding.sample to {size}." if size > summary["n_drawn"] else "They are drawn already."
    )
    return (
        f"To know every share to within about ±{100 * further.index[-1]:g} points, have "
        f"{size - summary['n_used']:,} more documents coded. {step}"
    )


def no_finding(name: str, question: Mapping[str, Any], contrasts: pd.DataFrame) -> str:
    """For an effect without a clear difference, which need not mean that there is none."""
    own = contrasts.query("effect == @name")
    if pd.isna(margin := (own["high"] - own["low"]).median() / 2):
        return f"This cannot be tested: {sample_of(question)} are too few for its formula."
    is_grouped = question["cluster"] not in ("text_id", "document_id", None)
    return (
        "No difference is clear, once the number of categories is allowed for. That does not show "
        f"that there is none: a typical contrast is known only to within ±{100 * margin:.0f} points"
        + (f", from {sample_of(question)}." if is_grouped else ".")
    )


def coding_methods(
    summary: Summary, agreement: pd.DataFrame, questions: Mapping[str, Mapping[str, Any]]
) -> Iterator[str]:
    """For the methods paragraph."""
    if summary["obstacle"]:
        return
    n_used = "all" if summary["n_used"] == summary["n_drawn"] else f"{summary['n_used']:,}"
    done = [f"{n:,}" for n in summary["coders"].values()]
    coders = "one coder" if len(done) == 1 else f"{len(done)} coders, who coded {listed(done)}"
    yield (
        f"To check the categories, we drew a simple random sample of {summary['n_drawn']:,} of the "
        f"{summary['n_documents']:,} documents, and use the codes for {n_used} of them, from "
        f"{coders}."
    )
    if summary["n_skipped"]:
        yield "We took the uncoded ones to be missing at random."
    if sentence := _agreement(agreement):
        yield sentence.replace("α", "α (Krippendorff 2004)")
    if n := summary["n_disputed"]:
        yield f"Where coders disagreed ({counted(n, 'document')}), each code counted equally."
    n = summary["n_only_training"] + summary["n_set_aside"]
    further = f" and those of {counted(n, 'further document')}" * bool(n)
    if _has_topics(summary):
        yield f"The model alone agreed with {summary['accuracy']['model']:.0%} of the codes."
    yield (
        f"A classifier that combined the model with these codes{further} agreed with "
        f"{summary['accuracy']['trained']:.0%} of them; it was cross-fitted in {FOLDS} folds, so "
        "that no document's code shaped its own prediction."
    )
    yield (
        "Corrected shares are the classifier's mean prediction plus its mean error in the sample, "
        "the difference estimator (Särndal et al. 1992)"
        + ", with the weights of the effects"
        * summary["is_weighted"]
        + ". Their 95% score intervals are for the share that these coders would find in this "
        "corpus, and do not rely on the model being right."
    )
    if questions:
        yield (
            "Corrected effects regress the predictions plus the sample's errors, weighted by the "
            "inverse of their probability of being drawn (Egami et al. 2023), by fractional logit, "
            "with the formulas, weights and clusters of the model's own effects."
        )
