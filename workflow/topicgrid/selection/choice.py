"""The frontier of coherence and exclusivity, and the model to read."""

from typing import Any

import numpy as np
import pandas as pd


def on_frontier(coherence: np.ndarray, exclusivity: np.ndarray) -> np.ndarray:
    """A mask of the models that no other beats on both. An undefined score is never on it."""
    scores = np.column_stack([coherence, exclusivity])
    defined = np.isfinite(scores).all(axis=1)
    return defined & ~(scores[defined][None] > scores[:, None]).all(axis=2).any(axis=1)


def choose_model(
    models: pd.DataFrame,
    vocabulary: str | None = None,
    model: str | None = None,
    k: int | None = None,
) -> dict[str, Any]:
    """Fill in what is not given, and say why.

    The vocabulary and model are the first listed: scores are never compared across them. K is the
    smallest on the frontier whose held-out score is within one standard error of the best there.
    """
    is_first = not (vocabulary and model) and len(models.groupby(["vocabulary", "model"])) > 1
    vocabulary, model = vocabulary or models["vocabulary"].iloc[0], model or models["model"].iloc[0]
    grid = models[(models["vocabulary"] == vocabulary) & (models["model"] == model)]
    grid = grid.sort_values("k")
    frontier = grid[grid["frontier"]] if grid["frontier"].any() else grid
    scored = frontier[np.isfinite(frontier["heldout"])]
    listed = f"the frontier (K = {', '.join(map(str, frontier['k']))})"
    rule = None
    if k:
        row, reason = grid[grid["k"] == k].iloc[0], "It is named in the configuration."
    elif len(grid) == 1:
        row, reason = grid.iloc[0], "It is the only K that was fitted."
    elif scored.empty:
        ranks = frontier[["coherence", "exclusivity"]].rank().fillna(0).min(axis=1)
        row, rule = frontier.loc[ranks.idxmax()], "the K that best balances their ranks"
        reason = f"With no held-out score, it is the best balance of the two scores on {listed}."
    else:
        rule = (
            "the smallest K on the frontier of coherence and exclusivity whose held-out likelihood "
            "was within one standard error of the best there"
        )
        best = scored.loc[scored["heldout"].idxmax()]
        row = scored[best["heldout"] - scored["heldout"] <= scored["heldout_se"].fillna(0)].iloc[0]
        reason = f"It has the best held-out score on {listed}: {row['heldout']:.3f} a token."
        if row["k"] != best["k"]:
            reason = (
                f"It is the smallest K on {listed} whose held-out score, {row['heldout']:.3f} a "
                f"token, is within one standard error of the best, {best['heldout']:.3f} at "
                f"K = {best['k']}."
            )
    at_edge = len(grid) > 1 and row["k"] in (grid["k"].min(), grid["k"].max())
    if at_edge and not k and row["k"] != 2:
        beyond = "larger" if row["k"] == grid["k"].max() else "smaller"
        reason += f" It lies at the edge of the grid, so try {beyond} K too."
    if is_first:
        reason += " Where no vocabulary or model is named, the first listed is taken."
    if not row["converged"]:
        reason += " This fit did not converge: raise max_iter."
    name = {"vocabulary": vocabulary, "model": model, "k": int(row["k"])}
    return name | {"reason": reason, "rule": rule}
