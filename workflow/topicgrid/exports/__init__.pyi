from .counts import to_gensim as to_gensim, write_counts as write_counts
from .spreadsheets import write_csv as write_csv, write_workbook as write_workbook
