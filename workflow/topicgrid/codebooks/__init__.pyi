from .categories import read_codebook as read_codebook
from .descriptions import embed_codebook as embed_codebook
from .guide import Guide as Guide
from .keywords import find_keywords as find_keywords
