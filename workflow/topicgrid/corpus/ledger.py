"""The record of what each stage leaves out, so that rows in = kept + dropped."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Note(NamedTuple):
    """Something that a reader decided. `values` are a column's, and may be personal."""

    decision: str
    column: str = ""
    values: str = ""


@dataclass
class Ledger:
    """Collects the dropped table and the flow of rows through the stages."""

    drops: list[pd.DataFrame] = field(default_factory=list)
    stages: list[dict[str, Any]] = field(default_factory=list)
    notes: list[tuple[str, ...]] = field(default_factory=list)

    def note(self, file: object, notes: Iterable[Note]) -> None:
        """`file` is empty for what concerns them all."""
        # A file's name may hold bytes that are no character.
        name = str(file).encode(errors="backslashreplace").decode()
        self.notes += [(name, *note) for note in notes]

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
    def decisions(self) -> pd.DataFrame:
        """`file`, and the fields of each `Note`."""
        return pd.DataFrame(self.notes, columns=["file", *Note._fields], dtype="str")
