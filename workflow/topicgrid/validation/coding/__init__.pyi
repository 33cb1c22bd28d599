from .agreement import krippendorff_alpha as krippendorff_alpha
from .estimates import (
    Coded as Coded,
    corrected_effect as corrected_effect,
    corrected_shares as corrected_shares,
)
from .predictions import Predictor as Predictor
