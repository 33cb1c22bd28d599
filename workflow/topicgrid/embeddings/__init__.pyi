from .encoding import embed as embed
from .vectors import Embeddings as Embeddings
