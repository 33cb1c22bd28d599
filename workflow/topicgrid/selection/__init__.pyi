from .choice import choose_model as choose_model, on_frontier as on_frontier
from .heldout import Completion as Completion, choose_heldout as choose_heldout
from .residuals import dispersion as dispersion
from .scores import Candidate as Candidate, score_models as score_models
from .settings import SelectionSettings as SelectionSettings
from .stability import agreement as agreement
from .word_scores import coherence as coherence, exclusivity as exclusivity, npmi as npmi
