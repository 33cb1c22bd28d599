from .config import Study as Study
from .loading import load_study as load_study
from .new_documents import apply_model as apply_model
from .results import Results as Results
