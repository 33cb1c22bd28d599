"""The stop-word lists that ship with topicgrid. Their sources are in stop_words/README.md."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "stop_words"
LANGUAGES = tuple(sorted(path.stem for path in FOLDER.glob("??.txt")))
LIST_NAMES = (*LANGUAGES, "tidytext")


@cache
def stop_list(name: str) -> frozenset[str]:
    """The function words of a language, by its two-letter code, or the longer `tidytext` list."""
    if name not in LIST_NAMES:
        return frozenset()
    return frozenset((FOLDER / f"{name}.txt").read_text(encoding="utf-8").split())
