from .covariates import build_design as build_design
from .embedding.fitting import fit_embedding as fit_embedding
from .family import Family as Family
from .fit import Fit as Fit
from .gensim_lda.fitting import fit_gensim_lda as fit_gensim_lda
from .inputs import Inputs as Inputs
from .lda.fitting import fit_lda as fit_lda
from .lda.guided import fit_guided_lda as fit_guided_lda
from .nmf.fitting import fit_nmf as fit_nmf
from .stm.fitting import StmFit as StmFit, fit_stm as fit_stm
from .stm.spectral import find_anchors as find_anchors, recover_topics as recover_topics
from .storage import load_fit as load_fit, save_fit as save_fit
