"""The record of what each stage leaves out, so that rows in = kept + dropped."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


@dataclass
class Ledger:
    """Collects the dropped table and the flow of rows through the stages."""

    drops: list[pd.DataFrame] = field(default_factory=list)
    stages: list[dict[str, Any]] = field(default_factory=list)
    files: dict[Path, str | None] = field(default_factory=dict)  # with the encodings of text files

    def drop(
        self, table: pd.DataFrame, unwanted: Any, stage: str, reason: Any, unit: str = "text"
    ) -> pd.DataFrame:
        """`table` without the rows of a mask. `reason` is one string, or one for each row."""
        unwanted = np.asarray(unwanted, bool)
        lost = table[unwanted]
        why = reason if isinstance(reason, str) else np.asarray(reason)[unwanted]
        self.drops.append(
            pd.DataFrame({"id": lost[f"{unit}_id"], "stage": stage, "reason": why}, dtype="str")
        )
        words = table["n_words"].sum() if "n_words" in table else 0
        self.stages.append(
            {
                "stage": stage,
                "unit": unit,
                "rows_in": len(table),
                "kept": len(table) - len(lost),
                "dropped": len(lost),
                "share_of_words_dropped": lost["n_words"].sum() / words if words else np.nan,
            }
        )
        return table[~unwanted] if len(lost) else table

    @property
    def dropped(self) -> pd.DataFrame:
        """`id`, `stage`, `reason`."""
        return pd.concat(self.drops, ignore_index=True)

    @property
    def flow(self) -> pd.DataFrame:
        """One row a stage."""
        return pd.DataFrame(self.stages)

    @property
    def encodings(self) -> pd.DataFrame:
        """Each text `file`, and the `encoding` that it was read in."""
        # A file's name may hold bytes that are no character.
        names = (file.as_posix().encode(errors="backslashreplace").decode() for file in self.files)
        rows = zip(names, self.files.values())
        return pd.DataFrame(rows, columns=["file", "encoding"], dtype="str").dropna()
