"""Ways out: tables for spreadsheets, and counts for other topic-modelling programs."""

from topicgrid.lazy import lazy_exports

__getattr__ = lazy_exports(
    __name__, counts="to_gensim write_counts", spreadsheets="write_csv write_workbook"
)
