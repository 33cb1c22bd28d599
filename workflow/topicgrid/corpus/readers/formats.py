"""The suffixes that are read."""

from pathlib import PurePosixPath

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
PARQUET = (".parquet", ".pq")
STATISTICAL = (".dta", ".sav", ".zsav", ".rds", ".rda", ".rdata")
TABLES = DELIMITED + WORKBOOKS + JSON + PARQUET + STATISTICAL

PLAIN = (".txt", ".text", ".ris")
MARKDOWN = (".md", ".markdown")
HTML = (".html", ".htm", ".xhtml")
XML = (".xml", ".tei")
SUBTITLES = (".vtt", ".srt")
# These may be large, since they hold pictures, and are slow to read.
PACKED = (".docx", ".odt", ".pdf", ".rtf")
DOCUMENTS = PLAIN + MARKDOWN + HTML + XML + SUBTITLES + PACKED

COMPRESSED = (".gz", ".bz2", ".xz")
ARCHIVES = (".zip", ".tar", ".tgz", *COMPRESSED)


def is_table(name: str) -> bool:
    """By a file's name alone. Twitter's archive keeps JSON in tweets.js."""
    file = PurePosixPath(name.lower())
    return file.suffix in TABLES or file.match("tweet*.js")
