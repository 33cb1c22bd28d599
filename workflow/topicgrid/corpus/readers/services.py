"""What survey tools, Twitter and databases put in their exports, besides the texts."""

import re

import pandas as pd

from topicgrid.corpus.ledger import Note
from topicgrid.errors import some

# Where Twitter keeps a text, the most whole first.
_TWEET_TEXTS = [
    f"{tweet}{field}"
    for tweet in ("retweeted_status.", "")
    for field in ("extended_tweet.full_text", "note_tweet.text", "full_text", "text")
]
_PLACEHOLDER = (
    r"(?i)\s*(?:\[?no abstract(?: is)? available\.?\]?|\[?abstract (?:not |un)available\.?\]?"
    r"|\[(?:deleted|removed)(?: by \w+)?\]|<media omitted>|this message was deleted)\s*"
)


def is_placeholder(texts: pd.Series) -> pd.Series:
    """What a service writes where there is no text."""
    return texts.str.fullmatch(_PLACEHOLDER)


def without_na(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
    """NA is R's missing value, except among codes of two capitals, where it may be Namibia."""
    blanked = {}
    for name, column in cells.items():
        if (is_na := column == "NA").any():
            others = column[~is_na & (column != "")].drop_duplicates()
            if len(others) and others.str.fullmatch("[A-Z]{2}").mean() < 0.5:
                blanked[str(name)] = column.mask(is_na, "")
    note = Note(f"NA is a missing value in {some(blanked)}")
    return cells.assign(**blanked), [note] * bool(blanked)


def without_question_rows(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
    """Qualtrics and SurveyMonkey put further headings under the names of the columns."""
    n = 0
    for number, (_, row) in enumerate(cells.head(2).iterrows(), 1):
        times = [row[name] for name in ("StartDate", "EndDate", "RecordedDate") if name in row]
        if (
            row.str.match(r"""\{["']ImportId["']""").any()
            or (number == 1 and times and all(re.fullmatch(r"\D{5,}", time) for time in times))
            or (number == 1 and re.fullmatch("(?i)response ?id", row.get("ResponseId", "")))
            or (number == 1 and row.get("V1") == "ResponseID")
            or (number == 1 and (row == "Open-Ended Response").any())
        ):
            n = number
    rows = "The row under the header holds" if n == 1 else "The two rows under the header hold"
    return (
        (cells.iloc[n:], [Note(f"{rows} a survey's questions, not answers")]) if n else (cells, [])
    )


def with_whole_tweets(cells: pd.DataFrame, column: str) -> tuple[pd.DataFrame, list[Note]]:
    """Twitter cuts `text` short, and keeps the rest in other fields. Adds `is_retweet`."""
    fields = [name for name in _TWEET_TEXTS if name in cells]
    if column not in ("text", "full_text") or len(fields) < 2 or fields == ["full_text", "text"]:
        return cells, []
    whole = cells[column]
    for name in reversed(fields):
        whole = whole.mask(cells[name] != "", cells[name])
    changed = int((whole != cells[column]).sum())
    if "is_retweet" not in cells:
        is_retweet = cells[column].str.startswith("RT @")
        for name in (name for name in fields if name.startswith("retweeted_status.")):
            is_retweet |= cells[name] != ""
        cells = cells.assign(is_retweet=is_retweet.astype("str").str.lower())
    note = Note(f"{changed:,} tweets were cut short or were retweets, and got their whole text")
    return cells.assign(**{column: whole}), [note] * bool(changed)
