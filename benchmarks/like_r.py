"""`match_r` beside R's own effects: `python -m benchmarks.like_r POLIBLOG_FOLDER`."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from topicgrid.topics import effects


def like_r(folder: Path, k: int, vary: str, at: dict | None = None) -> effects.EffectTables:
    """`match_r` on R's own fit, from `stm_kK.json` and `stm_kK_theta.parquet` in `folder`."""
    fitted = json.loads((folder / f"stm_k{k}.json").read_text())
    documents = pd.read_csv(folder / "documents.csv")
    theta = pd.read_parquet(folder / f"stm_k{k}_theta.parquet").set_index("document_id")
    theta = theta.loc[documents["document_id"]].to_numpy(float)
    settings = effects.EffectSettings(formula=fitted["formula"], vary=[vary], match_r=True)
    question = effects.prepare_effect(vary, settings, documents, at=at)
    residuals = np.log(theta[:, :-1] / theta[:, -1:]) - question.design.matrix @ fitted["gamma"]
    mean_nu = fitted["sigma"] - residuals.T @ residuals / len(theta)
    return effects.estimate_like_r(question, theta, mean_nu)


def compare_poliblog(folder: Path) -> dict[str, str]:
    ours, theirs = (
        like_r(folder, 20, "rating").contrasts,
        pd.read_csv(folder / "stm_k20_effects.csv"),
    )
    gaps = (ours["estimate"] - theirs["estimate"]).abs() / theirs["std_error"]
    ratios = ours["std_error"] / theirs["std_error"]
    return {
        "poliblog: largest gap to R, in standard errors": f"{gaps.max():.2f}",
        "our standard errors over R's": f"{ratios.min():.2f} to {ratios.max():.2f}",
    }


if __name__ == "__main__":
    print_table([compare_poliblog(Path(sys.argv[1]))])
